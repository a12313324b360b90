package io.npukit.kube;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** Carries other threads' wishes, to list now or to stop, to the thread of a watch. Thread-safe. */
final class WatchControl {
  /** One list, and all who wait for it. */
  static final class Refresh {
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean listed;

    boolean await(Duration wait) throws InterruptedException {
      return ended.await(NANOSECONDS.convert(wait), NANOSECONDS) && listed;
    }
  }

  private final long gapNanos;
  private long nextRefreshAt = System.nanoTime();
  private @Nullable Refresh wanted;
  private @Nullable Refresh underWay;
  private @Nullable Exchange running;
  private boolean stopped;

  WatchControl(Duration refreshGap) {
    this.gapNanos = refreshGap.toNanos();
  }

  /** Asks for a list that has not begun yet. A list that is under way is left to finish. */
  synchronized Refresh askForList() {
    Refresh refresh = wanted == null ? new Refresh() : wanted;
    if (stopped) {
      refresh.ended.countDown();
    } else {
      wanted = refresh;
      interrupt();
    }
    return refresh;
  }

  synchronized void stop() {
    stopped = true;
    endList(false);
    if (wanted != null) {
      wanted.ended.countDown();
      wanted = null;
    }
    interrupt();
  }

  synchronized boolean isListWanted() {
    return wanted != null;
  }

  synchronized boolean isStopped() {
    return stopped;
  }

  void requireOpen() throws KubeException {
    if (isStopped()) {
      throw KubeException.lasting("The watch is closed.");
    }
  }

  /** Waits for so long, or until a wanted list may begin. Returns false when it is time to stop. */
  synchronized boolean pause(Duration time) {
    long end = System.nanoTime() + time.toNanos();
    try {
      while (!stopped) {
        long left = (wanted == null ? end : nextRefreshAt) - System.nanoTime();
        if (left <= 0) {
          return true;
        }
        NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return false;
  }

  /** Makes the list that begins now the answer to all who have asked so far. */
  synchronized void beginList() {
    if (wanted != null) {
      underWay = wanted;
      wanted = null;
      nextRefreshAt = System.nanoTime() + gapNanos;
    }
  }

  /** Lets the callers of the list that began last go. Only the first call after it counts. */
  synchronized void endList(boolean listed) {
    if (underWay != null) {
      underWay.listed = listed;
      underWay.ended.countDown();
      underWay = null;
    }
  }

  /** Notes the request that is about to be sent, so that it can be cancelled. */
  synchronized void track(Exchange exchange) {
    running = exchange;
    interrupt();
  }

  private synchronized void interrupt() {
    if (running != null && (stopped || (wanted != null && running.isWatch()))) {
      running.cancel();
    }
    notifyAll();
  }
}
