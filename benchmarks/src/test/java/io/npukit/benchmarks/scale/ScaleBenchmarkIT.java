package io.npukit.benchmarks.scale;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import org.junit.jupiter.api.Test;

/** Runs the jar with tiny counts. It checks that there are figures, never how good they are. */
class ScaleBenchmarkIT {
  @Test
  void thePluginServesEachLoadAtBothSizes() throws Exception {
    String rest =
        " \\| At most 10 times \\|\n.*\n\\| CPU to start \\| [1-9].*\n\\| CPU for each %s \\| .*\n"
            + "\\| Resident memory \\| [1-9][\\d.]+ MiB \\| [1-9][\\d.]+ MiB \\| [\\d.]+: ";

    assertThat(BenchmarkJar.run(0, "scale --operations=1 --idle-seconds=0").replaceAll(" +", " "))
        .containsPattern("110 pods \\| 1,100 pods" + rest.formatted("admission"))
        .containsPattern("80 replicas \\| 800 replicas" + rest.formatted("admission and scrape"))
        .containsPattern(
            "350 fault codes \\| 3,500 fault codes" + rest.formatted("fault and recovery"));
  }
}
