package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes Events in order, on a thread of its own, with at most ten requests a minute. Up to 100
 * Events wait; one more pushes out the oldest. A write that may succeed later is retried for an
 * hour, and never makes a duplicate. Thread-safe.
 */
public final class EventRecorder implements AutoCloseable {
  static final int CAPACITY = 100;
  static final int REQUESTS_PER_WINDOW = 10;
  private static final Duration GIVE_UP_AFTER = Duration.ofHours(1);
  private static final Logger logger = LoggerFactory.getLogger(EventRecorder.class);

  private final KubeClient client;
  private final EventFormat format;
  private final Worker worker;

  // Guarded by the queue.
  private final Deque<KubeEvent> queue = new ArrayDeque<>();
  private int dropped;

  // The worker's own: when its last requests were made, and the last failure in each namespace.
  private final Deque<Long> requestTimes = new ArrayDeque<>();
  private final Map<String, Integer> reported = new HashMap<>();

  /**
   * Starts the recorder's thread. The client stays the caller's to close, after this.
   *
   * @param component who reports, such as {@code device-plugin}
   * @param host the node that it runs on
   */
  public EventRecorder(KubeClient client, String component, String host) {
    this.client = client;
    this.format = new EventFormat(component, host);
    this.worker = new Worker("kube-events", this::run);
    worker.start();
  }

  /** Queues an Event and returns at once. Does nothing after {@link #close}. */
  public void record(KubeEvent event) {
    synchronized (queue) {
      if (worker.isStopping()) {
        return;
      }
      queue.addLast(event);
      if (queue.size() > CAPACITY) {
        queue.removeFirst();
        dropped++;
      }
      queue.notifyAll();
    }
  }

  /** Gives waiting Events one second, within the rate and without retries, and drops the rest. */
  @Override
  public void close() {
    synchronized (queue) {
      worker.askToStop();
      queue.notifyAll();
    }
    worker.awaitEnd();
    synchronized (queue) {
      queue.clear();
    }
  }

  private void run() {
    for (Optional<KubeEvent> next = take(); next.isPresent(); next = take()) {
      try {
        if (!deliver(next.get())) {
          return;
        }
      } catch (RuntimeException e) {
        logger.error("Cannot write an Event", e);
      }
    }
  }

  private Optional<KubeEvent> take() {
    int lost;
    Optional<KubeEvent> next;
    synchronized (queue) {
      try {
        while (queue.isEmpty() && !worker.isStopping()) {
          queue.wait();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return Optional.empty();
      }
      next = Optional.ofNullable(queue.pollFirst());
      lost = dropped;
      dropped = 0;
    }
    if (lost > 0) {
      logger.warn("Dropped the {} oldest Events, because over {} were waiting", lost, CAPACITY);
    }
    return next;
  }

  /** Returns false if the recorder was closed during a wait. */
  private boolean deliver(KubeEvent event) {
    String namespace = EventFormat.namespaceOf(event);
    String path = KubeClient.path("api", "v1", "namespaces", namespace, "events");
    // Every attempt has the same name, so the server itself refuses a duplicate.
    JsonObject body = format.write(event, ThreadLocalRandom.current().nextLong());
    Backoff backoff = client.timing().backoff().get();
    long began = System.nanoTime();
    while (awaitTurn()) {
      try {
        client.create(path, body);
        reported.remove(namespace);
        return true;
      } catch (KubeException e) {
        if (e.hasStatus(409)) {
          reported.remove(namespace);
          return true;
        }
        report(namespace, e);
        if (!e.isRetryable() || since(began).compareTo(GIVE_UP_AFTER) > 0) {
          return true;
        }
        if (!worker.pause(backoff.next(e))) {
          return false;
        }
      }
    }
    return false;
  }

  private boolean awaitTurn() {
    if (requestTimes.size() == REQUESTS_PER_WINDOW) {
      Duration wait = client.timing().eventWindow().minus(since(requestTimes.removeFirst()));
      if (!wait.isNegative() && !worker.pause(wait)) {
        return false;
      }
    }
    requestTimes.addLast(System.nanoTime());
    return true;
  }

  private void report(String namespace, KubeException failure) {
    Integer status = failure.status().orElse(0);
    if (status.equals(reported.put(namespace, status)) || worker.isStopping()) {
      logger.debug("Cannot write an Event: {}", failure.getMessage());
    } else if (failure.hasStatus(403)) {
      logger.warn(
          "Events are dropped until this identity may create events in the namespace {}: {}",
          namespace,
          failure.getMessage());
    } else {
      String fate = failure.isRetryable() ? "retried" : "dropped";
      logger.warn("An Event is {}: {}", fate, failure.getMessage());
    }
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
