package io.npukit.benchmarks.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the jar with tiny counts. It checks that there are figures, never how good they are. */
class MetricsBenchmarkIT {
  @Test
  void reportsEachFigureThatHasATarget() throws Exception {
    String javaHome = System.getProperty("java.home");
    List<String> command =
        List.of(
            javaHome + "/bin/java",
            "-jar",
            "target/benchmarks.jar",
            "metrics",
            "--warm-up=1",
            "--scrapes=1",
            "--period-seconds=1");
    try (PluginProcess benchmark = PluginProcess.start(command, Map.of("JAVA_HOME", javaHome))) {
      assertThat(benchmark.awaitExit(Duration.ofMinutes(5))).as(benchmark.output()).isZero();
      assertThat(benchmark.output().replaceAll(" +", " "))
          .containsPattern("Scrape with gzip, median \\| 1 \\| [\\d,.]+ ms \\| 10 ms")
          .containsPattern("memory that metrics add \\| 1 \\| -?[\\d.]+ MiB \\| 15 MiB")
          .containsPattern("CPU that metrics add \\| 1 \\| -?[\\d.]+ % \\| 0.5 %");
    }
  }
}
