package io.npukit.dcmi;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs driver calls on daemon threads, so that their callers can give up. Thread-safe.
 *
 * <p>A call cannot be interrupted and may never return. Each pair of function and subject has at
 * most one call outstanding. That bounds the threads, and no pair ever waits for another's.
 * Telemetry has pairs and a bound of its own.
 */
final class CallGate {
  /** One for each chip that DCMI can address; it matters only if callers make addresses up. */
  private static final int MOST_CALLS_OF_ONE_FUNCTION = 256;

  private static final int IDLE_THREAD_SECONDS = 15;
  // What C code expects of a thread, whatever -Xss says. Untouched pages cost no memory.
  private static final long STACK_BYTES = 8L << 20;

  private final Executor threads =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          IDLE_THREAD_SECONDS,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Worker::new);
  private final Map<String, Call<?>> outstanding = new HashMap<>();
  private final CallLedger ledger = new CallLedger();
  private @Nullable Call<?> exclusive;
  private int waitingForExclusive;

  private enum Purpose {
    QUERY,
    CHANGE,
    TELEMETRY
  }

  private static final class Worker extends Thread {
    @Nullable Call<?> current;

    Worker(Runnable task) {
      super(null, task, "dcmi-call", STACK_BYTES);
      setDaemon(true);
    }
  }

  /** A call that is under way, or that was refused. */
  final class Call<T> {
    private final String first;
    private final long due;
    private final CompletableFuture<Reading<T>> result = new CompletableFuture<>();
    private final Purpose purpose;
    private volatile String current;
    private volatile boolean abandoned;

    private Call(String function, long due, Purpose purpose) {
      this.purpose = purpose;
      this.first = function;
      this.current = function;
      this.due = due;
    }

    private boolean isOverdue() {
      return due - System.nanoTime() <= 0;
    }

    /** Waits until the call returns or its deadline passes. */
    Reading<T> await() {
      Reading<T> reading = outcome();
      // A task that answers so before it is due has found its driver closed.
      if (reading instanceof Reading.Stalled
          && isOverdue()
          && !Thread.currentThread().isInterrupted()) {
        ledger.stalled(first);
      }
      return reading;
    }

    private Reading<T> outcome() {
      try {
        return result.get(due - System.nanoTime(), TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        return new Reading.Stalled<>(current);
      } catch (InterruptedException e) {
        abandoned = true;
        Thread.currentThread().interrupt();
        return new Reading.Stalled<>(current);
      } catch (ExecutionException e) {
        LoggerFactory.getLogger(CallGate.class).error("Cannot call {}", current, e.getCause());
        return new Reading.Failed<>(current, ReturnCode.INTERNAL_ERROR);
      }
    }
  }

  /** Notes which function a task of several is in, so that a stall names the right one. */
  static void entering(String function) {
    if (Thread.currentThread() instanceof Worker worker && worker.current != null) {
      worker.current.current = function;
    }
  }

  /** Returns whether the caller of the task on this thread has given up, or is about to. */
  static boolean isAbandoned() {
    return Thread.currentThread() instanceof Worker worker
        && worker.current != null
        && (worker.current.abandoned || worker.current.isOverdue());
  }

  /**
   * Runs a task that changes the hardware, after the previous one in the same lane. If its caller
   * gives up before it has begun, it never runs.
   */
  <T> Reading<T> change(
      String function, String lane, Duration deadline, Supplier<Reading<T>> task) {
    Supplier<Reading<T>> unlessAbandoned =
        () -> isAbandoned() ? new Reading.Stalled<>(function) : task.get();
    return admit(function, lane, deadline, Purpose.CHANGE, unlessAbandoned).await();
  }

  <T> Reading<T> call(
      String function, Object subject, Duration deadline, Supplier<Reading<T>> task) {
    return start(function, subject, deadline, task).await();
  }

  /**
   * Starts a task as soon as the previous one for this function and subject has returned. The two
   * do not share an answer, which could predate the event that made the second caller ask.
   */
  <T> Call<T> start(String function, Object subject, Duration deadline, Supplier<Reading<T>> task) {
    return admit(function, function + " " + subject, deadline, Purpose.QUERY, task);
  }

  /** Like {@link #call}, but no query or change ever waits for this task. */
  <T> Reading<T> measure(
      String function, String subject, Duration deadline, Supplier<Reading<T>> task) {
    return admit(function, "telemetry of " + subject, deadline, Purpose.TELEMETRY, task).await();
  }

  synchronized List<CallTotals> totals() {
    return ledger.totals(
        outstanding.values().stream().filter(Call::isOverdue).map(call -> call.first).toList());
  }

  private <T> Call<T> admit(
      String function, String key, Duration deadline, Purpose purpose, Supplier<Reading<T>> task) {
    long now = System.nanoTime();
    Call<T> call = new Call<>(function, now + deadline.toNanos(), purpose);
    // Lets an init in between busy callers, but only briefly: it may be waiting for a stuck chip.
    long giveWayUntil = now + deadline.toNanos() / 4;
    synchronized (this) {
      while (true) {
        Call<?> blocker = exclusive != null ? exclusive : outstanding.get(key);
        if (blocker != null) {
          if (!waitUntil(earlier(call.due, blocker.due))) {
            return refused(function, blocker.current);
          }
        } else if (!shouldGiveWay(call) || !waitUntil(giveWayUntil)) {
          break;
        }
      }
      if (Thread.currentThread().isInterrupted() || isFull(call)) {
        return refused(function, function);
      }
      outstanding.put(key, call);
      if (purpose != Purpose.QUERY && waitingForExclusive > 0) {
        notifyAll(); // For a change the init must give up; for telemetry, queries stop giving way.
      }
    }
    launch(key, call, task);
    return call;
  }

  /** Queries do not stand back for an init that is itself held up by telemetry. */
  private boolean shouldGiveWay(Call<?> call) {
    return waitingForExclusive > 0
        && (call.purpose == Purpose.TELEMETRY
            || outstanding.values().stream().noneMatch(it -> it.purpose == Purpose.TELEMETRY));
  }

  private <T> Call<T> refused(String function, String culprit) {
    Call<T> call = new Call<>(function, System.nanoTime(), Purpose.QUERY);
    call.result.complete(new Reading.Stalled<>(culprit));
    return call;
  }

  /** Runs a task that nothing overlaps, or names the stuck call or the change that prevents it. */
  <T> Reading<T> callAlone(String function, Duration deadline, Supplier<Reading<T>> task) {
    return admitAlone(function, deadline, task).await();
  }

  private <T> Call<T> admitAlone(String function, Duration deadline, Supplier<Reading<T>> task) {
    Call<T> call = new Call<>(function, System.nanoTime() + deadline.toNanos(), Purpose.QUERY);
    synchronized (this) {
      waitingForExclusive++;
      try {
        for (Call<?> first = firstDue(); first != null; first = firstDue()) {
          // Queries give way while this waits, and a change can take minutes.
          for (Call<?> other : outstanding.values()) {
            if (other.purpose == Purpose.CHANGE) {
              return refused(function, other.current);
            }
          }
          if (!waitUntil(earlier(call.due, first.due))) {
            return refused(function, first.current);
          }
        }
        outstanding.put(function, call);
        exclusive = call;
      } finally {
        waitingForExclusive--;
        notifyAll();
      }
    }
    launch(function, call, task);
    return call;
  }

  /** Waits, however long it takes, while a task of {@link #callAlone} runs. */
  synchronized void awaitOpen() throws InterruptedException {
    while (exclusive != null) {
      wait();
    }
  }

  private <T> void launch(String key, Call<T> call, Supplier<Reading<T>> task) {
    try {
      threads.execute(() -> run(key, call, task));
    } catch (OutOfMemoryError noThread) {
      // A limit on processes, which may pass. The key must not stay taken for ever.
      finish(key);
      call.result.completeExceptionally(noThread);
    }
  }

  private <T> void run(String key, Call<T> call, Supplier<Reading<T>> task) {
    ((Worker) Thread.currentThread()).current = call;
    try {
      Reading<T> reading;
      long began = System.nanoTime();
      try {
        reading = task.get();
      } finally {
        ledger.finished(call.first, System.nanoTime() - began);
        finish(key);
      }
      call.result.complete(reading);
    } catch (RuntimeException | Error e) {
      call.result.completeExceptionally(e);
    }
  }

  private synchronized void finish(String key) {
    outstanding.remove(key);
    // An exclusive call is the only one outstanding, so either it has just ended or there was none.
    exclusive = null;
    notifyAll();
  }

  private boolean isFull(Call<?> call) {
    boolean telemetry = call.purpose == Purpose.TELEMETRY;
    return outstanding.size() >= MOST_CALLS_OF_ONE_FUNCTION
        && outstanding.values().stream()
                .filter(other -> other.first.equals(call.first))
                .filter(other -> (other.purpose == Purpose.TELEMETRY) == telemetry)
                .count()
            >= MOST_CALLS_OF_ONE_FUNCTION;
  }

  private @Nullable Call<?> firstDue() {
    Call<?> first = null;
    for (Call<?> call : outstanding.values()) {
      if (first == null || call.due - first.due < 0) {
        first = call;
      }
    }
    return first;
  }

  /** Waits for a change, and returns false if there is no time left or on an interrupt. */
  private boolean waitUntil(long due) {
    long left = due - System.nanoTime();
    if (left <= 0) {
      return false;
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, left);
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static long earlier(long one, long other) {
    return one - other < 0 ? one : other;
  }
}
