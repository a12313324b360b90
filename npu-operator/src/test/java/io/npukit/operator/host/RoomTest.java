package io.npukit.operator.host;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoomTest {
  @ParameterizedTest
  @CsvSource({
    "100000, 40000, 25000",
    "100000, 15000,     0",
    "100000, 14999,  4999",
    "100000,  9999,  9743",
    "100000,   200,     0",
    "  1000,   600,   344"
  })
  void itEndsAtTheKubeletsNextThresholdOrAt256MiB(long total, long free, long room) {
    assertThat(Room.of(total << 20, free << 20)).isEqualTo(room << 20);
  }
}
