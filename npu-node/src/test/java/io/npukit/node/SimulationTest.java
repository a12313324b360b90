package io.npukit.node;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SimulationTest {
  @Test
  void aHundredThousandStepsOfEveryKindBreakNoRule() {
    Outcomes tally = new Outcomes();

    Simulation.run(Long.getLong("npukit.seed", 1), 100_000, tally);

    assertThat(Move.values()).allSatisfy(move -> assertThat(tally.of(move)).isPositive());
    assertThat(Outcomes.Outcome.values())
        .allSatisfy(outcome -> assertThat(tally.of(outcome)).isPositive());
  }

  @Test
  void aSeedGivesTheSameEpisodeAgain() {
    Outcomes first = new Outcomes();
    Outcomes second = new Outcomes();

    Simulation.run(7, 5000, first);
    Simulation.run(7, 5000, second);

    assertThat(second).hasToString(first.toString());
  }
}
