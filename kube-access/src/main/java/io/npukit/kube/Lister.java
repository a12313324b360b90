package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads the present state of what a watch follows. Only the watch's thread uses it. */
final class Lister {
  private static final int FIRST_PAGE_SIZE = 256;
  private static final int MAX_PAGES = 10_000;

  /** The trimmed objects, and the version from which to watch them. */
  record Listing(List<JsonObject> objects, String version) {}

  private final Session session;
  private final Duration deadline;
  private final WatchControl control;
  private final UnaryOperator<JsonObject> trim;
  private int pageSize = FIRST_PAGE_SIZE;

  /** What the last list came over. Other credentials may see other objects, or another cluster. */
  private @Nullable Transport listedOver;

  Lister(Session session, Duration deadline, WatchControl control, UnaryOperator<JsonObject> trim) {
    this.session = session;
    this.deadline = deadline;
    this.control = control;
    this.trim = trim;
  }

  /** Tells whether the credentials have changed since the last list began. */
  boolean isOutdated() {
    return listedOver != null && listedOver.isRetired();
  }

  /** Names no {@code resourceVersion}, so the answer is never a stale copy from a cache. */
  Listing list(Request collection) throws KubeException {
    String limit = Integer.toString(pageSize);
    List<JsonObject> objects = new ArrayList<>();
    Request request = collection.with(Map.of("limit", limit));
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      Page page =
          session.send(request, deadline, pages == 0 ? this::begin : control::track, this::read);
      objects.addAll(page.items());
      Optional<String> more = Json.text(page.head(), "metadata", "continue");
      if (more.isEmpty()) {
        return new Listing(List.copyOf(objects), versionOf(page.head(), collection));
      }
      request = collection.with(Map.of("limit", limit, "continue", more.get()));
    }
    throw malformed(collection, "it has over " + MAX_PAGES + " pages");
  }

  /** Lists, and starts over with smaller pages for as long as a page cannot be read. */
  Listing listInPagesThatFit(Request collection) throws KubeException {
    while (true) {
      int tried = pageSize;
      try {
        return list(collection);
      } catch (KubeException e) {
        if (pageSize == tried || e.isRetryable()) {
          throw e;
        }
      }
    }
  }

  /** Returns the one object, or none if it does not exist. */
  List<JsonObject> get(Request object) throws KubeException {
    try {
      return List.of(trim.apply(session.send(object, deadline, this::begin, Exchange::readObject)));
    } catch (KubeException e) {
      if (e.hasStatus(404)) {
        return List.of();
      }
      throw e;
    }
  }

  static String versionOf(JsonObject object, Request collection) throws KubeException {
    return Json.text(object, "metadata", "resourceVersion")
        .orElseThrow(() -> malformed(collection, "a resourceVersion is missing"));
  }

  static KubeException malformed(Request collection, String why) {
    return KubeException.lasting(
        "Cannot follow the answer to %s: %s. Check that the path is a collection."
            .formatted(collection, why));
  }

  private void begin(Exchange exchange) {
    listedOver = exchange.transport();
    control.track(exchange);
  }

  private Page read(Exchange exchange) throws KubeException {
    try {
      return exchange.readPage(trim);
    } catch (KubeException e) {
      // The page may be too large, or too slow, to read.
      pageSize = Math.max(1, pageSize / 4);
      throw e;
    }
  }
}
