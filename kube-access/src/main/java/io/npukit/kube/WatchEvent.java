package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.Optional;

/**
 * One line of a watch stream.
 *
 * @param version where a later watch goes on from
 */
record WatchEvent(Type type, JsonObject object, String version) {
  enum Type {
    CHANGED,
    DELETED,
    BOOKMARK
  }

  /** Returns the next event, or none at the stream's orderly end. An error event is thrown. */
  static Optional<WatchEvent> read(Exchange exchange, Request collection) throws KubeException {
    Optional<JsonObject> line = exchange.readLine();
    if (line.isEmpty()) {
      return Optional.empty();
    }
    if (!(line.get().get("object") instanceof JsonObject object)) {
      throw Lister.malformed(collection, "an object is missing");
    }
    Type type =
        switch (Json.text(line.get(), "type").orElse("")) {
          case "ADDED", "MODIFIED" -> Type.CHANGED;
          case "DELETED" -> Type.DELETED;
          case "BOOKMARK" -> Type.BOOKMARK;
          case "ERROR" -> throw refusal(object, exchange);
          default -> throw Lister.malformed(collection, "it has an unknown type of event");
        };
    return Optional.of(new WatchEvent(type, object, Lister.versionOf(object, collection)));
  }

  void tell(Watch.Listener listener) {
    switch (type) {
      case CHANGED -> listener.changed(object);
      case DELETED -> listener.deleted(object);
      case BOOKMARK -> {}
    }
  }

  private static KubeException refusal(JsonObject status, Exchange exchange) {
    int code =
        Json.text(status, "code")
            .filter(text -> text.matches("[0-9]{3}"))
            .map(Integer::parseInt)
            .orElse(500);
    Optional<Duration> retryAfter =
        Json.text(status, "details", "retryAfterSeconds").flatMap(exchange::waitOf);
    return exchange.refusal(code, Json.text(status, "message").orElse(""), retryAfter);
  }
}
