package io.npukit.metrics;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
  private static final Duration SECOND = Duration.ofSeconds(1);

  @TempDir Path root;

  @Test
  void aFileAsWindowsSavesItIsReadAndABadEditKeepsIt() throws IOException {
    Path file = root.resolve("user/mind-cluster/npu-exporter-config/metricConfiguration.json");
    Files.createDirectories(file.getParent());
    Files.writeString(
        file,
        """
        [{"MetricsGroup": " HBM", "state": "on", "intervalSeconds": "7"},\r
         {"metricsGroup": "ddr", "state": "ON", "intervalSeconds": 20.0},\r
        \r
         {"metricsGroup": "roce", "STATE": "Off"}, {"metricsGroup": "ub", "state": "ON"}]\r
        """,
        UTF_16);
    ScheduleFile follower = new ScheduleFile(new MetricsSettings(root, "v1", false));

    Schedule read = follower.read();
    Files.writeString(file, "[{");

    assertThat(read.intervals())
        .containsEntry(Group.HBM, Duration.ofSeconds(7))
        .containsEntry(Group.DDR, Duration.ofSeconds(20))
        .containsEntry(Group.UTILIZATION, SECOND)
        .doesNotContainKey(Group.ROCE);
    assertThat(follower.read()).isEqualTo(read);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{} | it is no list",
        "[1] | entry 1 must be an object",
        "[{metricsGroup: hbm, state: ON, interval: 5}] | no keys but",
        "[{metricsGroup: hmb, state: ON}] | write one of version,",
        "[{metricsGroup: hbm}] | write ON or OFF",
        "[{metricsGroup: hbm, state: ON, intervalSeconds: 1.5}] | a whole number",
        "[{metricsGroup: hbm, state: ON, intervalSeconds: 0}] | from 1 to 86400",
        "[{metricsGroup: hbm, state: ON, intervalSeconds: 86401}] | from 1 to 86400",
        "[{metricsGroup: hbm, state: ON}, {metricsGroup: HBM, state: OFF}] | entry 2 repeats"
      })
  void aBadEntryIsNamedWithWhatToWrite(String json, String complaint) {
    assertThatThrownBy(() -> Schedule.standard(true).edited(JsonParser.parseString(json)))
        .hasMessageContaining(complaint);
  }

  @Test
  void aSampleIsDueOnceAnIntervalAndEndsIfNoOtherFollows() {
    ChipSamples chip = new ChipSamples();
    List<Point> points = List.of(new Point("x", "", 1, Point.Style.CHIP, List.of()));
    Duration minute = Duration.ofMinutes(1);
    assertThat(chip.claim(Group.HBM, minute, Duration.ZERO)).as("before its labels").isFalse();
    chip.identified(Optional.of(Identity.UNKNOWN), true, Duration.ZERO);
    assertThat(chip.claim(Group.HBM, minute, Duration.ZERO)).isTrue();
    chip.sampled(Group.HBM, Optional.of(points), Duration.ZERO);

    assertThat(chip.claim(Group.HBM, minute, Duration.ofSeconds(59))).isFalse();
    assertThat(chip.claim(Group.HBM, minute, minute)).isTrue();
    assertThat(chip.claim(Group.HBM, minute, minute.multipliedBy(9)))
        .as("while one runs")
        .isFalse();
    assertThat(chip.points(Group.HBM, minute, Duration.ofSeconds(150))).isEqualTo(points);
    assertThat(chip.points(Group.HBM, minute, Duration.ofSeconds(151))).isEmpty();
  }
}
