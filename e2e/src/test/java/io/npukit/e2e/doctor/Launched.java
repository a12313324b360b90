package io.npukit.e2e.doctor;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.npukit.e2e.plugin.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of the packaged {@code npukit}, with its two streams apart. */
public record Launched(int status, String out, String err) {
  /** Runs it without the credentials of whoever runs the tests. */
  public static Launched npukit(Map<String, String> environment, String... words) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(Path.of(Rig.LAUNCHER).resolveSibling("npukit").toString()));
    command.addAll(List.of(words));
    Path folder = Files.createTempDirectory("npukit");
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("HOME", "KUBECONFIG", "KUBERNETES_SERVICE_HOST", "NODE_NAME"));
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("npukit has ended").isTrue();
      return new Launched(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
      Files.delete(folder); // Fails if it has left a file in its working folder.
    }
  }

  /** Returns the doctor's findings of one check from {@code --json}, a line each. */
  public String findings(String check) {
    return JsonParser.parseString(out)
        .getAsJsonObject()
        .getAsJsonArray("findings")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .filter(finding -> finding.get("check").getAsString().equals(check))
        .map(
            finding ->
                Stream.of("level", "message", "remedy")
                    .map(key -> finding.get(key).getAsString())
                    .collect(joining(" ")))
        .collect(joining("\n"));
  }
}
