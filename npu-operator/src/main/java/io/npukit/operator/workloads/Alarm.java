package io.npukit.operator.workloads;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Tells the time, and asks for another pass when something falls due. Thread-safe. */
public final class Alarm implements AutoCloseable {
  private final Clock clock;
  private final Runnable changed;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "workloads-alarm");
            thread.setDaemon(true);
            return thread;
          });

  /** Calls {@code changed} on a thread of its own. */
  public Alarm(Clock clock, Runnable changed) {
    this.clock = clock;
    this.changed = changed;
  }

  /** Returns the time after a wait, and asks for a pass once it has come. */
  Instant set(Duration wait) {
    Instant due = clock.instant().plus(wait);
    // The timer has another clock, so it gets a margin.
    after(wait.plusMillis(100), changed);
    return due;
  }

  boolean hasCome(Instant due) {
    return !clock.instant().isBefore(due);
  }

  /** Runs a task later on the alarm's thread, unless the alarm is closed by then. */
  @SuppressWarnings("FutureReturnValueIgnored") // The tasks handle their own failures.
  synchronized void after(Duration wait, Runnable task) {
    if (!timer.isShutdown()) {
      timer.schedule(task, wait.toMillis(), TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public synchronized void close() {
    timer.shutdownNow();
  }
}
