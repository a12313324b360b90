package io.npukit.operator.decide;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.operator.api.NpuCluster;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowsTest {
  @ParameterizedTest
  @CsvSource({
    "2030-01-05T14:59:59Z, false",
    "2030-01-05T15:00:00Z, true",
    "2030-01-05T17:59:59Z, true",
    "2030-01-05T18:00:00Z, false",
    "2030-01-06T15:00:00Z, false"
  })
  void aWindowOpensOnItsDayInItsZoneAndRunsPastMidnight(Instant now, boolean open) {
    NpuCluster.Window saturdayNight =
        new NpuCluster.Window(List.of("sat"), "23:00", 180, "Asia/Shanghai");

    assertThat(Windows.isOpen(List.of(saturdayNight), now)).isEqualTo(open);
  }

  @Test
  void aStartThatTheClocksSkipOpensAnHourLater() {
    NpuCluster.Window daily = new NpuCluster.Window(List.of(), "02:30", 10, "Europe/Berlin");

    assertThat(Windows.isOpen(List.of(daily), Instant.parse("2030-03-31T01:35:00Z"))).isTrue();
  }

  @Test
  void withoutWindowsItIsAlwaysOpen() {
    assertThat(Windows.isOpen(List.of(), Instant.EPOCH)).isTrue();
  }
}
