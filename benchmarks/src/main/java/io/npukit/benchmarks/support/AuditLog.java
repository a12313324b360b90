package io.npukit.benchmarks.support;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the API server recorded of one user's requests, refused ones included. Immutable. */
public final class AuditLog {
  private record Event(String stage, String request, Instant received, Instant at) {}

  private final List<Event> events;

  private AuditLog(List<Event> events) {
    this.events = events;
  }

  /** Returns the audit policy that records this user alone. */
  public static String policy(String user) {
    return """
        apiVersion: audit.k8s.io/v1
        kind: Policy
        rules:
        - {level: Metadata, users: ["%s"]}
        """
        .formatted(user);
  }

  /** Reads a log, without a last line that is still being written. */
  public static AuditLog parse(String text) {
    String complete = text.substring(0, text.lastIndexOf('\n') + 1);
    return new AuditLog(complete.lines().map(AuditLog::event).toList());
  }

  /** Counts the requests that began in the span, by verb and resource. A watch counts once. */
  public Map<String, Long> begunIn(Span span) {
    return events.stream()
        .filter(event -> event.stage().equals("RequestReceived") && span.contains(event.received()))
        .collect(groupingBy(Event::request, TreeMap::new, counting()));
  }

  /**
   * Counts the requests that both began and ended in the span. A caller that was busy for just that
   * span cannot have made and waited for more.
   */
  public long completedWithin(Span span) {
    return events.stream()
        .filter(event -> event.stage().equals("ResponseComplete"))
        .filter(event -> span.contains(event.received()) && span.contains(event.at()))
        .count();
  }

  private static Event event(String line) {
    JsonObject event = JsonParser.parseString(line).getAsJsonObject();
    String target =
        event.has("objectRef")
            ? event.getAsJsonObject("objectRef").get("resource").getAsString()
            : event.get("requestURI").getAsString();
    return new Event(
        event.get("stage").getAsString(),
        event.get("verb").getAsString() + " " + target,
        Instant.parse(event.get("requestReceivedTimestamp").getAsString()),
        Instant.parse(event.get("stageTimestamp").getAsString()));
  }
}
