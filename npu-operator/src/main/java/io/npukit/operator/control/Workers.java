package io.npukit.operator.control;

import io.kubernetes.client.extended.workqueue.DefaultRateLimitingQueue;
import io.kubernetes.client.extended.workqueue.RateLimitingQueue;
import io.kubernetes.client.extended.workqueue.ratelimiter.ItemExponentialFailureRateLimiter;
import io.npukit.kube.KubeException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A work queue and its threads. No key is worked on twice at once. Thread-safe. */
final class Workers implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Workers.class);

  /** One pass over a key. */
  interface Pass {
    /** Returns when to come again, if time alone may bring a change. */
    Optional<Duration> run(String key) throws KubeException;
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final RateLimitingQueue<String> queue =
      new DefaultRateLimitingQueue<>(
          threads,
          new ItemExponentialFailureRateLimiter<>(Duration.ofMillis(50), Duration.ofSeconds(30)));

  void add(String key) {
    queue.add(key);
  }

  /** Of several calls for one key, the earliest counts. */
  void addAfter(String key, Duration delay) {
    queue.addAfter(key, delay);
  }

  /**
   * Starts the threads.
   *
   * @param leading whether this process may write
   */
  void start(int count, BooleanSupplier leading, Pass pass) {
    for (int i = 0; i < count; i++) {
      threads.execute(() -> work(leading, pass));
    }
  }

  /** Waits for the passes under way, so that a successor finds all that they wrote. */
  @Override
  public void close() {
    queue.shutDown();
    threads.shutdownNow();
    try {
      threads.awaitTermination(20, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void work(BooleanSupplier leading, Pass pass) {
    try {
      for (String key = queue.get(); key != null && !queue.isShuttingDown(); key = queue.get()) {
        try {
          if (leading.getAsBoolean()) {
            attempt(pass, key);
          } else {
            queue.addRateLimited(key);
          }
        } finally {
          queue.done(key);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void attempt(Pass pass, String key) {
    try {
      pass.run(key).ifPresent(delay -> queue.addAfter(key, delay));
      queue.forget(key);
    } catch (KubeException e) {
      // Another's write came first, and the watch is about to tell of it.
      if (!e.hasStatus(409) && !queue.isShuttingDown()) {
        log.warn("Will try {} again. {}", key, e.getMessage());
      }
      queue.addRateLimited(key);
    } catch (RuntimeException e) {
      log.error("Will try {} again.", key, e);
      queue.addRateLimited(key);
    }
  }
}
