package io.npukit.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the packaged benchmarks. */
public final class BenchmarkJar {
  private BenchmarkJar() {}

  /** Requires an exit status, and returns the output. The words are split at spaces. */
  public static String run(int expectedStatus, String words, String... more) throws Exception {
    String javaHome = System.getProperty("java.home");
    List<String> command =
        new ArrayList<>(List.of(javaHome + "/bin/java", "-jar", "target/benchmarks.jar"));
    command.addAll(List.of(words.split(" ")));
    command.addAll(List.of(more));
    // The test kit finds the API server through the environment.
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put("JAVA_HOME", javaHome);
    try (PluginProcess benchmark = PluginProcess.start(command, environment)) {
      assertThat(benchmark.awaitExit(Duration.ofMinutes(10)))
          .as(benchmark.output())
          .isEqualTo(expectedStatus);
      return benchmark.output();
    }
  }
}
