package io.npukit.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void aHundredThousandStepsOfEveryKindBreakNoRule() {
    Tally tally = new Tally();

    Simulation.run(Long.getLong("npukit.seed", 1), 100_000, tally);

    assertThat(Move.values()).allSatisfy(move -> assertThat(tally.of(move)).isPositive());
    assertThat(Tally.Outcome.values())
        .allSatisfy(outcome -> assertThat(tally.of(outcome)).isPositive());
  }

  @Test
  void aSeedGivesTheSameEpisodeAgain() {
    Tally first = new Tally();
    Tally second = new Tally();

    Simulation.run(7, 5000, first);
    Simulation.run(7, 5000, second);

    assertThat(second).hasToString(first.toString());
  }
}
