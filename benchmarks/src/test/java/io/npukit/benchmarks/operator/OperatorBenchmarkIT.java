package io.npukit.benchmarks.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import org.junit.jupiter.api.Test;

/** Runs the jar on small clusters. It checks that there are figures, never how fast they are. */
class OperatorBenchmarkIT {
  @Test
  void reportsEveryFigureAndTwoCallsForAChangeToOneNode() throws Exception {
    assertThat(BenchmarkJar.run(0, "operator --nodes=30").replaceAll(" +", " "))
        .containsPattern("every status is written \\| 1 \\| [\\d.]+ s \\| 60 s")
        .containsPattern("highest reading \\| 1 \\| [1-9]\\d+ MiB \\| 400 MiB")
        .contains("falls silent: {patch npunodes=1, patch npupools=1}")
        .contains("turns NotReady: {patch npunodes=1, patch npupools=1}");
  }

  @Test
  void aSizeOutOfRangeIsRefused() throws Exception {
    assertThat(BenchmarkJar.run(2, "operator --nodes=10,1")).contains("from 2 to 5000");
  }
}
