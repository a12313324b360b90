package io.npukit.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SliceChipsTest {
  @Test
  void theSecondPodIsDowngradedAndTheThirdWaitsAsTheDocsShow() throws Exception {
    List<String> command =
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            System.getProperty("java.class.path"),
            SliceChips.class.getName());
    try (PluginProcess example = PluginProcess.start(command, Map.of())) {
      assertThat(example.awaitExit(Duration.ofSeconds(60))).as(example.output()).isZero();
      assertThat(example.lines()).hasSize(3).startsWith("0-vir04", "0-vir04_3c");
      assertThat(Path.of("../docs/placement.md"))
          .content()
          .contains(String.join("\n", example.lines()));
    }
  }
}
