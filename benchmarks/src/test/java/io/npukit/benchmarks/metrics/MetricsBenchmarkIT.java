package io.npukit.benchmarks.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import org.junit.jupiter.api.Test;

/** Runs the jar with tiny counts. It checks that there are figures, never how good they are. */
class MetricsBenchmarkIT {
  @Test
  void reportsEachFigureThatHasATarget() throws Exception {
    assertThat(
            BenchmarkJar.run(0, "metrics --warm-up=1 --scrapes=1 --period-seconds=1")
                .replaceAll(" +", " "))
        .containsPattern("Scrape with gzip, median \\| 1 \\| [\\d,.]+ ms \\| 10 ms")
        .containsPattern("memory that metrics add \\| 1 \\| -?[\\d.]+ MiB \\| 15 MiB")
        .containsPattern("CPU that metrics add \\| 1 \\| -?[\\d.]+ % \\| 0.5 %");
  }
}
