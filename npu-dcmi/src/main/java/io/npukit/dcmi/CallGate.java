package io.npukit.dcmi;

import java.time.Duration;
import java.util.HashMap;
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
  private @Nullable Call<?> exclusive;
  private int waitingForExclusive;

  private static final class Worker extends Thread {
    @Nullable Call<?> current;

    Worker(Runnable task) {
      super(null, task, "dcmi-call", STACK_BYTES);
      setDaemon(true);
    }
  }

  /** A call that is under way, or that was refused. */
  static final class Call<T> {
    private final String first;
    private final long due;
    private final CompletableFuture<Reading<T>> result = new CompletableFuture<>();
    private final boolean changes;
    private volatile String current;
    private volatile boolean abandoned;

    private Call(String function, long due, boolean changes) {
      this.changes = changes;
      this.first = function;
      this.current = function;
      this.due = due;
    }

    private static <T> Call<T> stalled(String function) {
      Call<T> call = new Call<>(function, System.nanoTime(), false);
      call.result.complete(new Reading.Stalled<>(function));
      return call;
    }

    /** Waits until the call returns or its deadline passes. */
    Reading<T> await() {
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
        && (worker.current.abandoned || worker.current.due - System.nanoTime() <= 0);
  }

  /**
   * Runs a task that changes the hardware, after the previous one in the same lane. If its caller
   * gives up before it has begun, it never runs.
   */
  <T> Reading<T> change(
      String function, String lane, Duration deadline, Supplier<Reading<T>> task) {
    Supplier<Reading<T>> unlessAbandoned =
        () -> isAbandoned() ? new Reading.Stalled<>(function) : task.get();
    return admit(function, lane, deadline, true, unlessAbandoned).await();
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
    return admit(function, function + " " + subject, deadline, false, task);
  }

  private <T> Call<T> admit(
      String function, String key, Duration deadline, boolean changes, Supplier<Reading<T>> task) {
    long now = System.nanoTime();
    Call<T> call = new Call<>(function, now + deadline.toNanos(), changes);
    // Lets an init in between busy callers, but only briefly: it may be waiting for a stuck chip.
    long giveWayUntil = now + deadline.toNanos() / 4;
    synchronized (this) {
      while (true) {
        Call<?> blocker = exclusive != null ? exclusive : outstanding.get(key);
        if (blocker != null) {
          if (!waitUntil(earlier(call.due, blocker.due))) {
            return Call.stalled(blocker.current);
          }
        } else if (waitingForExclusive == 0 || !waitUntil(giveWayUntil)) {
          break;
        }
      }
      if (Thread.currentThread().isInterrupted() || isFull(function)) {
        return Call.stalled(function);
      }
      outstanding.put(key, call);
      if (changes) {
        notifyAll(); // An init that is waiting must give up.
      }
    }
    launch(key, call, task);
    return call;
  }

  /** Runs a task that nothing overlaps, or names the stuck call or the change that prevents it. */
  <T> Reading<T> callAlone(String function, Duration deadline, Supplier<Reading<T>> task) {
    Call<T> call = new Call<>(function, System.nanoTime() + deadline.toNanos(), false);
    synchronized (this) {
      waitingForExclusive++;
      try {
        for (Call<?> first = firstDue(); first != null; first = firstDue()) {
          // Queries give way while this waits, and a change can take minutes.
          for (Call<?> other : outstanding.values()) {
            if (other.changes) {
              return new Reading.Stalled<>(other.current);
            }
          }
          if (!waitUntil(earlier(call.due, first.due))) {
            return new Reading.Stalled<>(first.current);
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
    return call.await();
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
      try {
        reading = task.get();
      } finally {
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

  private boolean isFull(String function) {
    return outstanding.size() >= MOST_CALLS_OF_ONE_FUNCTION
        && outstanding.values().stream().filter(call -> call.first.equals(function)).count()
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
