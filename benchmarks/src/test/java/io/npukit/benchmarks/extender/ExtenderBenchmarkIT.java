package io.npukit.benchmarks.extender;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import org.junit.jupiter.api.Test;

/** Runs the jar on a small cluster. It checks that there are figures, never how fast they are. */
class ExtenderBenchmarkIT {
  @Test
  void reportsEveryFigureForAClusterWhereOnlySomeNodesFit() throws Exception {
    assertThat(BenchmarkJar.run(0, "extender --nodes=30 --calls=5").replaceAll(" +", " "))
        .containsPattern("30 nodes, of which [12]\\d have a legal set")
        .containsPattern("Filter, median \\| 5 \\| [\\d.,]+ ms \\| 20 ms")
        .containsPattern("init container, median \\| 5 \\| [\\d.,]+ ms \\| 20 ms")
        .containsPattern("Prioritize, median \\| 5 \\| [\\d.,]+ ms")
        .containsPattern("at the end \\| 1 \\| [1-9]\\d+ MiB");
  }

  @Test
  void aSizeOutOfRangeIsRefused() throws Exception {
    assertThat(BenchmarkJar.run(2, "extender --nodes=0")).contains("from 1 to 20000");
  }
}
