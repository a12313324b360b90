package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Admin.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.e2e.plugin.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What a ServiceAccount asked of the API server, with every object that it wrote.
 *
 * @param ask sends a GET of a path that does not exist
 */
public record AuditLog(Path file, Consumer<String> ask) {
  public static final String POLICY =
      """
      apiVersion: audit.k8s.io/v1
      kind: Policy
      omitStages: [RequestReceived]
      omitManagedFields: true
      rules:
      - {level: Metadata, nonResourceURLs: ["/fence/*"]}
      - {level: RequestResponse, userGroups: ["system:serviceaccounts"], verbs: [create, update, patch]}
      - {level: Metadata, userGroups: ["system:serviceaccounts"]}
      """;

  /**
   * One request.
   *
   * @param resource such as {@code pods} or {@code nodes/status}
   * @param stored the object after a write
   */
  public record Request(String verb, String resource, String name, int status, JsonObject stored) {
    public boolean isWrite() {
      return !Set.of("get", "list", "watch").contains(verb);
    }

    public boolean succeeded() {
      return status / 100 == 2;
    }

    /** Returns, say, {@code list pods 200}. */
    public String summary() {
      return verb + " " + resource + " " + status;
    }
  }

  /** Returns the user's requests so far, in order. */
  public List<Request> requestsOf(String user) {
    // The server logs a request after its answer, so wait until a later request shows.
    String fence = "/fence/" + UUID.randomUUID();
    ask.accept(fence);
    String log =
        Waits.atMost(Rig.PATIENCE)
            .until(() -> new String(Files.readAllBytes(file), UTF_8), all -> all.contains(fence));
    Set<String> seen = new HashSet<>();
    return log.substring(0, log.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> line.contains("\"username\":\"" + user + "\""))
        .map(line -> JsonParser.parseString(line).getAsJsonObject())
        // A watch is logged when it starts, and again when it ends.
        .filter(event -> seen.add(text(event, "auditID")))
        .map(AuditLog::parse)
        .toList();
  }

  private static Request parse(JsonObject event) {
    String subresource = text(event, "objectRef", "subresource");
    return new Request(
        text(event, "verb"),
        text(event, "objectRef", "resource") + (subresource.isEmpty() ? "" : "/" + subresource),
        text(event, "objectRef", "name"),
        Integer.parseInt("0" + text(event, "responseStatus", "code")),
        event.has("responseObject") ? event.getAsJsonObject("responseObject") : new JsonObject());
  }
}
