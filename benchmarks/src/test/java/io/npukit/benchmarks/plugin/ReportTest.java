package io.npukit.benchmarks.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.benchmarks.support.Samples;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReportTest {
  private final Figures figures =
      new Figures(
          new Figures.Costs(millis(560), millis(11), millis(1, 5), 80L << 20, 0.0025),
          new Figures.Costs(millis(400), millis(40), millis(2, 3), 64L << 20, 0.0001),
          Map.of("DRA", millis(564)),
          millis(1, 5, 26));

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
  void eachFigureStandsInItsOwnRowBesideTheFloorAndItsTarget() {
    String table = Report.render(List.of("plugin"), new Plan(1, 2000, 30, 3, 250, 60), figures);

    assertThat(table.replaceAll(" +", " "))
        .contains(
            "| Driver fault to the kubelet, median | 3 | 5.00 ms | | 5 ms: met |",
            "| Driver fault, 99th percentile | 3 | 26.00 ms | | 25 ms: MISSED |",
            "| Start to first device list, median | 1 | 560 ms | 400 ms | 1.4 times: met, 1.40 |",
            "| The same, DRA | 1 | 564 ms | 400 ms | 1.4 times: MISSED, 1.41 |",
            "| First Allocate, a second later, median | 1 | 11.00 ms | 40.00 ms | 10 ms: MISSED |",
            "| Later Allocate, median | 2 | 3.00 ms | 2.50 ms | 1.2 times: met, 1.20 |",
            "| Later Allocate, 99th percentile | 2 | 5.00 ms | 3.00 ms | |",
            "2,000 Allocate calls | 1 | 80.0 MiB | 64.0 MiB | 1.15 times: MISSED, 1.25 |",
            "| Idle CPU over 30 s, of one core | 1 | 0.25 % | 0.01 % | 0.2 %: MISSED |");
  }

  @Test
  void theChartsLongestBarFillsItsRowAndTheOthersAreInProportion() {
    assertThat(Chart.draw(figures))
        .containsSubsequence(
            "Resident memory", "width=\"430.0\"", "80 MiB", "width=\"344.0\"", "64 MiB", "41 MiB");
  }

  private static Samples millis(long... values) {
    return new Samples(LongStream.of(values).map(value -> value * 1_000_000).boxed().toList());
  }
}
