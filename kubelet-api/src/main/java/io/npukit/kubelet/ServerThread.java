package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.npukit.kubelet.RegistrationStatus.State;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.slf4j.event.Level;

/** The thread that keeps one server registered, woken by changes to its sockets. Thread-safe. */
final class ServerThread {
  private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(10);

  /** The work, which is confined to the thread. */
  interface Steps {
    /** Makes the next step register, without a pause. */
    void startOver();

    /** Does what is due, and returns the longest time until the next step. */
    Duration step() throws InterruptedException;

    void close() throws InterruptedException;
  }

  private final String subject;
  private final Map<Path, Set<String>> filesByFolder;
  private final Timing timing;
  private final StatusBoard board;
  private final Function<Runnable, Steps> work;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);
  private final AtomicBoolean registrationRequested = new AtomicBoolean();
  private volatile boolean closed;

  /** The thread gives {@code work} the means to ask for an early step. */
  ServerThread(
      String subject,
      Map<Path, Set<String>> filesByFolder,
      Timing timing,
      StatusBoard board,
      Function<Runnable, Steps> work) {
    this.subject = subject;
    this.filesByFolder = filesByFolder;
    this.timing = timing;
    this.board = board;
    this.work = work;
    this.thread = new Daemons("registrar", subject).newThread(this::run);
  }

  void start() {
    thread.start();
  }

  void registerAgain() {
    registrationRequested.set(true);
    wakeUps.release();
  }

  void close() {
    closed = true;
    wakeUps.release();
    try {
      thread.join(CLOSE_PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    List<FolderWatch> watches = new ArrayList<>();
    try {
      for (Map.Entry<Path, Set<String>> files : filesByFolder.entrySet()) {
        watches.add(
            new FolderWatch(
                files.getKey(), files.getValue(), new Daemons("watch", subject), wakeUps::release));
      }
      Steps steps = work.apply(wakeUps::release);
      try {
        keepRegistered(steps, watches);
      } finally {
        board.show(State.WAITING, Level.DEBUG, "The server is closed.");
        steps.close();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      board.showEnd(e);
    } finally {
      watches.forEach(FolderWatch::close);
    }
  }

  private void keepRegistered(Steps steps, List<FolderWatch> watches) throws InterruptedException {
    while (!closed) {
      if (registrationRequested.getAndSet(false)) {
        steps.startOver();
      }
      boolean watching = true;
      for (FolderWatch watch : watches) {
        watching &= watch.renew();
      }
      Duration longest = watching ? timing.backstop() : timing.poll();
      long pause = Math.min(steps.step().toNanos(), longest.toNanos());
      if (wakeUps.tryAcquire(pause, NANOSECONDS)) {
        wakeUps.drainPermits();
      }
    }
  }
}
