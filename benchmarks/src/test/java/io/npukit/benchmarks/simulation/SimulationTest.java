package io.npukit.benchmarks.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.npukit.benchmarks.simulation.Simulation.Outcome;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class SimulationTest {
  private static final List<Comparison> STANDARD =
      Workload.standard().stream().map(SimulationTest::run).toList();

  @Test
  void compactSavesMostOfWhatTheVendorLosesOnDamagedNodes() {
    Comparison healthy = STANDARD.get(0);
    Comparison damaged = STANDARD.get(1);

    assertThat(healthy.vendor().chips()).isCloseTo(6.3, within(0.5));
    assertThat(damaged.vendor().chips()).isCloseTo(19.9, within(1.0));
    assertThat(damaged.compact().chips()).isLessThanOrEqualTo(7.0);
  }

  /** Uneven sizes are where spending damaged nodes too eagerly costs over a point. */
  @Test
  void compactIsNoWorseThanTheVendorBeyondNoise() {
    List<Comparison> uneven =
        Workload.all().stream()
            .filter(workload -> workload.mix().name().equals("uneven"))
            .filter(workload -> workload.loadPercent() == Workload.STANDARD_LOAD)
            .map(SimulationTest::run)
            .toList();

    assertThat(STANDARD)
        .hasSize(6)
        .allSatisfy(each -> assertThat(each.difference()).isLessThan(0.3));
    assertThat(uneven).hasSize(4).allSatisfy(each -> assertThat(each.difference()).isLessThan(0.3));
  }

  @Test
  void theDocsShowWhatTheSimulationGives() throws IOException {
    assertThat(Files.readString(Path.of("../docs/placement.svg")))
        .isEqualToNormalizingNewlines(Chart.draw(STANDARD));
    assertThat(Files.readString(Path.of("../docs/placement.md")))
        .contains(STANDARD.stream().map(SimulateCommand::row).toList());
  }

  @Test
  void everyMixGivesEachSizeItsShare() {
    for (Mix mix : Mix.ALL) {
      List<Integer> rolls = IntStream.range(0, 100).map(mix::size).boxed().toList();

      assertThat(mix.sizes().stream().map(size -> Collections.frequency(rolls, size)))
          .isEqualTo(mix.percents());
    }
  }

  @Test
  void noiseIsTheStandardErrorOfThePairedDifferences() {
    Comparison comparison =
        Comparison.of(
            Workload.all().get(0),
            List.of(new Outcome(10, 0), new Outcome(20, 0)),
            List.of(new Outcome(9, 0), new Outcome(17, 0)));

    assertThat(comparison.difference()).isEqualTo(-2);
    assertThat(comparison.noise()).isEqualTo(1);
  }

  @Test
  void aSingleRunIsRefusedSinceItShowsNoNoise() {
    StringWriter errors = new StringWriter();

    assertThat(
            new CommandLine(new SimulateCommand())
                .setErr(new PrintWriter(errors))
                .execute("--runs", "1"))
        .isEqualTo(2);
    assertThat(errors.toString()).startsWith("--runs must be 2 or more");
  }

  private static Comparison run(Workload workload) {
    return Comparison.run(workload, SimulateCommand.REPORTED_SEED, SimulateCommand.RUNS);
  }
}
