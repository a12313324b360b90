package io.npukit.benchmarks.volcano;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import org.junit.jupiter.api.Test;

/** Runs the jar with tiny counts. It checks that there are figures, never how fast they are. */
class VolcanoBenchmarkIT {
  @Test
  void reportsEveryFigureForThePackagedPlugin() throws Exception {
    String positive = " \\| (?!0\\.0+ )[\\d,.]+ ";

    assertThat(
            BenchmarkJar.run(0, "volcano --pods=3 --samples=1 --idle-seconds=1")
                .replaceAll(" +", " "))
        .containsPattern("v7.3 role, with 3 other pods of [\\d,]{5,} bytes")
        .containsPattern("Idle requests a minute, over 1 s \\| 1 \\| [\\d.]+ \\|")
        .containsPattern("API calls that cached pods waited for, in all \\| 1 \\| \\d+ \\| 0 calls")
        .containsPattern("Admitting a cached pod, median \\| 1" + positive + "ms")
        .containsPattern("Admitting a pod just bound, median \\| 1" + positive + "ms")
        .containsPattern("Fault to the ConfigMap, median \\| 1" + positive + "ms \\| 100 ms")
        .containsPattern("exit to the ConfigMap, median \\| 3" + positive + "ms \\| 100 ms")
        .containsPattern("Resident memory with metrics, highest reading \\| 1" + positive + "MiB");
  }

  @Test
  void badValuesAreRefusedTogether() throws Exception {
    assertThat(BenchmarkJar.run(2, "volcano --role=v5 --samples=0"))
        .contains("--role=v5", "--samples=0");
  }
}
