package io.npukit.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.BenchmarkJar;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SoakIT {
  @Test
  void thePackagedPluginComesThroughAMinuteOfEveryTrouble(@TempDir Path folder) throws Exception {
    Path chart = folder.resolve("soak.svg");

    String report = BenchmarkJar.run(0, "soak --seconds=60 --pods=20 --kills=4 --chart=" + chart);

    assertThat(report).containsPattern("Kills of the plugin +\\| +4 \\|").contains("PASSED");
    assertThat(chart).content().contains("4 kills", "File descriptors").endsWith("</svg>\n");
  }

  @Test
  void badValuesAreRefusedTogether() throws Exception {
    assertThat(BenchmarkJar.run(2, "soak --seconds=10 --pods=0"))
        .contains("--seconds=10", "--pods=0", "--kills=200");
  }
}
