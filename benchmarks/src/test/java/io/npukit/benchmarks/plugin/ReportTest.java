package io.npukit.benchmarks.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.support.Samples;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void theMedianIsTheMiddleSampleOrTheMeanOfTwo() {
    assertThat(millis(9, 1, 2).medianMillis()).isEqualTo(2);
    assertThat(millis(9, 1, 2, 3).medianMillis()).isEqualTo(2.5);
  }

  @Test
  void the99thPercentileGoesByNearestRank() {
    assertThat(millis(7).percentile99Millis()).isEqualTo(7);
    assertThat(millis(LongStream.rangeClosed(1, 99).toArray()).percentile99Millis()).isEqualTo(99);
    assertThat(millis(LongStream.rangeClosed(1, 200).toArray()).percentile99Millis())
        .isEqualTo(198);
  }

  @Test
  void eachFigureStandsInItsOwnRowBesideItsTarget() {
    assertThat(table(2000))
        .contains(
            "| Driver fault to the kubelet, median | 3 | 20.00 ms | 20 ms: met |",
            "| Driver fault, 99th percentile | 3 | 90.00 ms | |",
            "| Start to first device list, median | 1 | 1,301 ms | 1,300 ms: MISSED |",
            "| First Allocate, median | 1 | 40.00 ms | |",
            "| Later Allocate, median | 2 | 2.00 ms | |",
            "| Later Allocate, 99th percentile | 2 | 3.00 ms | |",
            "| Resident memory after 2,000 Allocate calls | 1 | 80.0 MiB | 100 MiB: met |",
            "| Idle CPU over 30 s, of one core | 1 | 0.25 % | |");
  }

  @Test
  void memoryIsNotJudgedAfterFewerCallsThanItsTargetAssumes() {
    assertThat(table(1999)).contains("| 80.0 MiB | |");
  }

  private static String table(int allocations) {
    Figures figures =
        new Figures(millis(1, 20, 90), millis(1301), millis(40), millis(1, 3), 80L << 20, 0.0025);
    return Report.render(List.of("plugin"), new Plan(1, allocations, 30, 3, 250, 60), figures)
        .replaceAll(" +", " ");
  }

  private static Samples millis(long... values) {
    return new Samples(LongStream.of(values).map(value -> value * 1_000_000).boxed().toList());
  }
}
