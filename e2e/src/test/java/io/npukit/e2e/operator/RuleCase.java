package io.npukit.e2e.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Rules;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;

/**
 * One line of rules.txt.
 *
 * @param field the one that is wrong, or {@code ok}
 */
record RuleCase(Kind kind, String field, JsonObject resource) {
  static List<RuleCase> all() throws IOException {
    try (InputStream table = RuleCase.class.getResourceAsStream("rules.txt")) {
      return new String(table.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("#"))
          .map(RuleCase::parse)
          .toList();
    }
  }

  boolean isValid() {
    return field.equals("ok");
  }

  /** Returns what the operator finds wrong with it. */
  List<String> problems() {
    return kind == Kind.POOL
        ? Rules.problems(Codec.read(resource, NpuPool.class))
        : Rules.problems(Codec.read(resource, NpuCluster.class));
  }

  private static RuleCase parse(String line) {
    String[] cells =
        line.replace("SUM", "sha256: " + "aB".repeat(32))
            .replace("MANAGED", "mode: HostInstall, version: 25.5.0")
            .replace("LONG", "x".repeat(64))
            .split(" [|] ", 3);
    String[] words = cells[0].split(" ", 2);
    Kind kind = Kind.valueOf(words[0].toUpperCase(Locale.ROOT));
    JsonObject resource = Json.object("apiVersion", Kind.API_VERSION, "kind", kind.title());
    resource.add("metadata", Json.object("name", words[words.length - 1]));
    resource.add("spec", Api.yaml(cells[2]));
    return new RuleCase(kind, cells[1], resource);
  }
}
