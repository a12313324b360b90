package io.npukit.benchmarks.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;

/** The time of a run, which ends when it is up or the run is called off. Thread-safe. */
final class Course {
  private static final long POLL_MILLIS = 50;

  private final long startNanos = System.nanoTime();
  private final Duration length;
  private final CountDownLatch calledOff = new CountDownLatch(1);

  Course(Duration length) {
    this.length = length;
  }

  Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - startNanos);
  }

  boolean hasPassed(Duration time) {
    return elapsed().compareTo(time) >= 0;
  }

  boolean isCalledOff() {
    return calledOff.getCount() == 0;
  }

  boolean isOver() {
    return isCalledOff() || hasPassed(length);
  }

  void callOff() {
    calledOff.countDown();
  }

  /** Waits for that long at most, and returns whether the run goes on. */
  boolean pause(Duration time) throws InterruptedException {
    long nanos = Math.min(time.toNanos(), length.minus(elapsed()).toNanos());
    return !calledOff.await(nanos, NANOSECONDS) && !isOver();
  }

  /** Returns whether the condition comes to hold in time. It waits past the run's end too. */
  boolean await(Duration patience, Callable<Boolean> condition) throws Exception {
    Duration deadline = elapsed().plus(patience);
    while (!condition.call()) {
      if (hasPassed(deadline) || isCalledOff()) {
        return false;
      }
      Thread.sleep(POLL_MILLIS);
    }
    return true;
  }
}
