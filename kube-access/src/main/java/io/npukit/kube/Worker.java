package io.npukit.kube;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * A named daemon thread that can be asked to stop. It is never interrupted, because that would
 * close a file channel under the code that it calls.
 */
final class Worker {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final CountDownLatch stop = new CountDownLatch(1);
  private final Thread thread;

  Worker(String name, Runnable task) {
    thread = new Thread(task, name);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  boolean isCurrent() {
    return thread.equals(Thread.currentThread());
  }

  boolean isStopping() {
    return stop.getCount() == 0;
  }

  /** Waits, and returns false as soon as the thread should stop. */
  boolean pause(Duration time) {
    try {
      return !stop.await(time.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  void askToStop() {
    stop.countDown();
  }

  /** Waits up to a second for the end, unless the thread itself calls. */
  void awaitEnd() {
    if (isCurrent()) {
      return;
    }
    try {
      thread.join(PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
