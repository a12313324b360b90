package io.npukit.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HccnToolTest {
  private static final Chip CHIP =
      SimulatedDriver.of("910-8").scan().toOptional().orElseThrow().chips().get(5);

  @TempDir Path root;

  @Test
  void itGetsThePhysicalIdAndNoneOfOurVariablesButThePaths() throws IOException {
    SimulatedHccnTool.install(root, "#!/bin/sh\necho \"$*|$HOME\"\n");

    assertThat(query(Duration.ofMinutes(1))).contains("-i 5 -link -g|\n");
  }

  @Test
  void pastItsDeadlineItIsKilled() throws IOException {
    SimulatedHccnTool.install(root, "#!/bin/sh\nexec sleep 6007\n");

    assertThatThrownBy(() -> query(Duration.ofMillis(200))).hasMessageContaining("200 ms");
    await()
        .until(
            () ->
                ProcessHandle.current()
                    .descendants()
                    .noneMatch(it -> it.info().commandLine().orElse("").contains("6007")));
  }

  @Test
  void aFloodIsCutOff() throws IOException {
    SimulatedHccnTool.install(root, "#!/bin/sh\nexec yes\n");

    assertThatThrownBy(() -> query(Duration.ofMinutes(1))).hasMessageContaining("1 MiB");
  }

  @ParameterizedTest
  @ValueSource(strings = {"usr/local/Ascend/driver/tools/hccn_tool", "usr/local/Ascend"})
  void oneThatOthersCouldReplaceIsNotRun(String place) throws IOException {
    SimulatedHccnTool.install(root);
    Files.setPosixFilePermissions(
        root.resolve(place), PosixFilePermissions.fromString("rwxrwxr-x"));

    assertThatThrownBy(() -> query(Duration.ofMinutes(1)))
        .hasMessageContainingAll(root.resolve(place) + ";", "chmod go-w");
  }

  @Test
  void norIsALink() throws IOException {
    Path tool = SimulatedHccnTool.install(root);
    Files.createSymbolicLink(tool, Files.move(tool, root.resolve("elsewhere")));

    assertThatThrownBy(() -> query(Duration.ofMinutes(1))).hasMessageContaining("is a link");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "present : not present | 0 | false",
        "'present : present\r\nVcc : NA\r\ntemperature : -3 C' | 1 -3 | false",
        "present : NA | '' | false",
        "This device does not support optical modules. | '' | false",
        "temperature : hot | '' | true",
        "'' | '' | true"
      })
  void aValueThatIsSaidToBeAbsentIsNoErrorButNonsenseIs(
      String output, String values, boolean error) {
    Sheet sheet = new Sheet();

    new NetworkReadings((chip, option) -> Optional.of(output), CHIP, sheet).optical();

    List<String> numbers = sheet.points().stream().map(it -> "" + (int) it.value()).toList();
    assertThat(String.join(" ", numbers)).isEqualTo(values);
    assertThat(sheet.failures().containsKey("hccn_optical")).isEqualTo(error);
  }

  private Optional<String> query(Duration deadline) throws IOException {
    try (HccnTool tool = new HccnTool(root, Optional.empty(), deadline)) {
      return tool.query(CHIP, "link");
    }
  }
}
