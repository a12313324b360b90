package io.npukit.kube;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Lists a collection, watches it from that version, and lists again when there may be a gap. */
final class WatchLoop {
  private static final Logger logger = LoggerFactory.getLogger(Watch.class);
  private static final int FIRST_PAGE_SIZE = 256;
  private static final int MAX_PAGES = 10_000;

  private final Session session;
  private final Timing timing;
  private final Request collection;
  private final Watch.Listener listener;
  private final Backoff backoff;
  private final Worker worker;
  private volatile @Nullable Instant lastSync;
  private volatile @Nullable Exchange running;

  /** Where to go on from; null when a list is needed. */
  private @Nullable String version;

  /** What the last list came over. Other credentials may see other objects, or another cluster. */
  private @Nullable Transport listedOver;

  private int pageSize = FIRST_PAGE_SIZE;
  private boolean heardInThisWatch;
  private boolean failing;

  WatchLoop(Session session, Timing timing, Request collection, Watch.Listener listener) {
    this.session = session;
    this.timing = timing;
    this.collection = collection;
    this.listener = listener;
    this.backoff = timing.backoff().get();
    String resource = collection.toString().replaceFirst(".*/", "");
    this.worker = new Worker("kube-watch-" + resource, this::run);
  }

  Worker worker() {
    return worker;
  }

  Optional<Instant> lastSync() {
    return Optional.ofNullable(lastSync);
  }

  void stop() {
    worker.askToStop();
    Exchange exchange = running;
    if (exchange != null) {
      exchange.cancel();
    }
  }

  private void run() {
    Duration pause = Duration.ZERO;
    while (worker.pause(pause)) {
      try {
        watchFrom(version == null || isOutdated() ? list() : version);
        pause = backoff.next();
      } catch (KubeException e) {
        // 410: our version is too old. 504: it is too new, as after a restore of etcd.
        if (e.hasStatus(410) || e.hasStatus(504) || (!e.isRetryable() && e.status().isEmpty())) {
          version = null;
        }
        report(e);
        pause = backoff.next(e);
      } catch (RuntimeException e) {
        logger.error("The listener of {} failed; listing again", collection, e);
        version = null;
        pause = backoff.next();
      }
    }
  }

  private boolean isOutdated() {
    return listedOver != null && listedOver.isRetired();
  }

  private String list() throws KubeException {
    version = null;
    listedOver = null;
    String limit = Integer.toString(pageSize);
    List<JsonObject> objects = new ArrayList<>();
    Request request = collection.with(Map.of("limit", limit));
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      JsonObject page = session.send(request, timing.deadline(), this::track, this::readPage);
      if (page.get("items") instanceof JsonArray items) {
        for (JsonElement item : items) {
          objects.add(objectOf(item));
        }
      } else if (!page.has("items")) {
        throw malformed("it has no items");
      }
      Optional<String> more = Json.text(page, "metadata", "continue");
      if (more.isEmpty()) {
        String listed = versionOf(page);
        requireOpen();
        listener.listed(List.copyOf(objects));
        reached(listed);
        return listed;
      }
      request = collection.with(Map.of("limit", limit, "continue", more.get()));
    }
    throw malformed("it has over " + MAX_PAGES + " pages");
  }

  private JsonObject readPage(Exchange exchange) throws KubeException {
    if (listedOver == null) {
      listedOver = exchange.transport();
    }
    try {
      return exchange.readObject();
    } catch (KubeException e) {
      // The page may be too large, or too slow, to read.
      pageSize = Math.max(1, pageSize / 4);
      throw e;
    }
  }

  private void watchFrom(String start) throws KubeException {
    long shortest = timing.watchLife().toSeconds();
    long seconds = ThreadLocalRandom.current().nextLong(shortest, 2 * shortest + 1);
    Request request =
        collection.with(
            Map.of(
                "watch",
                "true",
                "allowWatchBookmarks",
                "true",
                "resourceVersion",
                start,
                "timeoutSeconds",
                Long.toString(seconds)));
    heardInThisWatch = false;
    long began = System.nanoTime();
    try {
      // The deadline ends the watch even if the connection was cut and the server cannot.
      session.send(request, timing.deadline().plusSeconds(seconds), this::track, this::follow);
    } finally {
      if (Duration.ofNanos(System.nanoTime() - began).compareTo(timing.watchLife()) >= 0) {
        backoff.reset();
        if (!heardInThisWatch) {
          // A whole life without even a bookmark says nothing about what we may have missed.
          version = null;
        }
      }
    }
  }

  private boolean follow(Exchange exchange) throws KubeException {
    while (!isOutdated()) {
      Optional<JsonObject> event = exchange.readLine();
      if (event.isEmpty()) {
        break;
      }
      requireOpen();
      apply(event.get(), exchange);
    }
    return true;
  }

  private void apply(JsonObject event, Exchange exchange) throws KubeException {
    JsonObject object = objectOf(event.get("object"));
    String type = Json.text(event, "type").orElse("");
    if (type.equals("ERROR")) {
      int status =
          Json.text(object, "code")
              .filter(code -> code.matches("[0-9]{3}"))
              .map(Integer::parseInt)
              .orElse(500);
      Optional<Duration> retryAfter =
          Json.text(object, "details", "retryAfterSeconds").flatMap(exchange::waitOf);
      throw exchange.refusal(status, Json.text(object, "message").orElse(""), retryAfter);
    }
    String next = versionOf(object);
    switch (type) {
      case "ADDED", "MODIFIED" -> listener.changed(object);
      case "DELETED" -> listener.deleted(object);
      case "BOOKMARK" -> {}
      default -> throw malformed("it has an unknown type of event");
    }
    reached(next);
    heardInThisWatch = true;
    backoff.reset();
    if (failing) {
      logger.info("The watch {} works again", collection);
      failing = false;
    }
  }

  private void reached(String next) {
    version = next;
    lastSync = timing.clock().instant();
  }

  private void report(KubeException failure) {
    if (failing || worker.isStopping() || isOutdated() || failure.hasStatus(410)) {
      logger.debug("A watch ended: {}", failure.getMessage());
    } else {
      logger.warn("A watch failed, and is retried until it works: {}", failure.getMessage());
      failing = true;
    }
  }

  private void track(Exchange exchange) {
    running = exchange;
    if (worker.isStopping()) {
      exchange.cancel();
    }
  }

  private void requireOpen() throws KubeException {
    if (worker.isStopping()) {
      throw KubeException.lasting("The watch is closed.");
    }
  }

  private JsonObject objectOf(@Nullable JsonElement element) throws KubeException {
    if (element instanceof JsonObject object) {
      return object;
    }
    throw malformed("an object is missing");
  }

  private String versionOf(JsonObject object) throws KubeException {
    return Json.text(object, "metadata", "resourceVersion")
        .orElseThrow(() -> malformed("a resourceVersion is missing"));
  }

  private KubeException malformed(String why) {
    return KubeException.lasting(
        "Cannot follow the answer to %s: %s. Check that the path is a collection."
            .formatted(collection, why));
  }
}
