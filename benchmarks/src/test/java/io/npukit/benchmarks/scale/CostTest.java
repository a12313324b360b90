package io.npukit.benchmarks.scale;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CostTest {
  @Test
  void tenTimesIsMetAndMoreIsMissed() {
    assertThat(new Cost("CPU", "ms", 2, 20).row()).contains("2.00 ms", "20.00 ms", "10.0: met");
    assertThat(new Cost("CPU", "ms", 2, 20.2).row()).contains("10.1: MISSED");
  }

  @Test
  void aRunThatShowsNoCpuTimeGetsNoVerdict() {
    assertThat(new Cost("CPU", "ms", 0, 0).row()).contains("too short").doesNotContain("met");
  }
}
