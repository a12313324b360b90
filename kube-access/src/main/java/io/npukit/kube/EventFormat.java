package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Writes core/v1 Events within the API server's limits, with the old fields and the new. */
final class EventFormat {
  private static final int WORD_BYTES = 128;
  private static final int MESSAGE_BYTES = 1024;
  private static final int LABEL_LENGTH = 63;
  private static final DateTimeFormatter MICROSECONDS =
      new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

  private final String component;
  private final String host;

  EventFormat(String component, String host) {
    this.component = isQualifiedName(component) ? component : Names.slug(component, LABEL_LENGTH);
    this.host = host;
  }

  static String namespaceOf(KubeEvent event) {
    return event
        .about()
        .namespace()
        .orElse(event.namespace().equals("kube-system") ? "kube-system" : "default");
  }

  /** The {@code id} makes the name unique. */
  JsonObject write(KubeEvent event, long id) {
    JsonObject metadata = new JsonObject();
    metadata.addProperty(
        "name", "%s.%016x".formatted(Names.slug(event.about().name(), LABEL_LENGTH), id));
    metadata.addProperty("namespace", namespaceOf(event));
    JsonObject source = new JsonObject();
    source.addProperty("component", component);
    source.addProperty("host", host);
    String second = event.time().truncatedTo(ChronoUnit.SECONDS).toString();

    JsonObject body = new JsonObject();
    body.addProperty("apiVersion", "v1");
    body.addProperty("kind", "Event");
    body.add("metadata", metadata);
    body.add("involvedObject", reference(event.about()));
    body.addProperty("type", event.warning() ? "Warning" : "Normal");
    body.addProperty("reason", word(event.reason()));
    body.addProperty("action", word(event.action()));
    body.addProperty("message", Names.clip(event.message(), MESSAGE_BYTES));
    body.addProperty("eventTime", MICROSECONDS.format(event.time()));
    body.addProperty("reportingComponent", component);
    body.addProperty("reportingInstance", word(host));
    body.add("source", source);
    body.addProperty("firstTimestamp", second);
    body.addProperty("lastTimestamp", second);
    body.addProperty("count", 1);
    return body;
  }

  private static JsonObject reference(KubeEvent.ObjectRef about) {
    JsonObject reference = new JsonObject();
    reference.addProperty("apiVersion", "v1");
    reference.addProperty("kind", about.kind());
    reference.addProperty("name", about.name());
    about.namespace().ifPresent(namespace -> reference.addProperty("namespace", namespace));
    if (about.uid().isPresent()) {
      reference.addProperty("uid", about.uid().get());
    } else if (about.kind().equals("Node")) {
      // `kubectl describe node` finds Events whose UID is the node's name.
      reference.addProperty("uid", about.name());
    }
    return reference;
  }

  private static String word(String text) {
    return text.isBlank() ? "Unknown" : Names.clip(text, WORD_BYTES);
  }

  private static boolean isQualifiedName(String text) {
    String label = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
    String name = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    return text.length() <= WORD_BYTES
        && text.matches("(%s(\\.%s)*/)?%s".formatted(label, label, name));
  }
}
