package io.npukit.kubelet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;

/** Runs a plugin's code on a few threads, with a deadline. Thread-safe. */
final class Workers implements AutoCloseable {
  static final int THREADS = 4;
  static final int WAITING_CALLS = 64;

  private final ThreadPoolExecutor pool;
  private final ScheduledExecutorService timer;
  private final Duration deadline;

  Workers(ThreadFactory threads, ScheduledExecutorService timer, Duration deadline) {
    this.pool =
        new ThreadPoolExecutor(
            THREADS, THREADS, 60, SECONDS, new ArrayBlockingQueue<>(WAITING_CALLS), threads);
    this.timer = timer;
    this.deadline = deadline;
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Starts the work. The result always completes by the deadline. If it is cancelled or late, the
   * work is interrupted, or never starts.
   */
  <T> CompletableFuture<T> submit(Callable<T> work) {
    CompletableFuture<T> result = new CompletableFuture<>();
    FutureTask<Boolean> task =
        new FutureTask<>(
            () -> {
              try {
                return result.complete(work.call());
              } catch (Throwable failure) {
                return result.completeExceptionally(failure);
              }
            });
    try {
      pool.execute(task);
    } catch (RejectedExecutionException full) {
      return CompletableFuture.failedFuture(
          new RejectedExecutionException(
              (THREADS + WAITING_CALLS) + " earlier calls have not finished", full));
    }
    Future<?> alarm =
        timer.schedule(
            () ->
                result.completeExceptionally(
                    new TimeoutException("no answer within " + deadline.toMillis() + " ms")),
            NANOSECONDS.convert(deadline),
            NANOSECONDS);
    var unused =
        result.whenComplete(
            (value, failure) -> {
              alarm.cancel(false);
              if (result.isCancelled() || failure instanceof TimeoutException) {
                task.cancel(true);
                pool.remove(task);
              }
            });
    return result;
  }

  @Override
  public void close() {
    pool.shutdownNow();
  }
}
