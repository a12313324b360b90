package io.npukit.benchmarks.soak;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TallyTest {
  private final Tally tally = new Tally();

  @Test
  void aRunFallsShortWithTooFewPodsOrKillsOrWithATroubleThatNeverStruck() {
    for (Count count : Count.values()) {
      tally.add(count, count == Count.API_RESTARTS || !count.required ? 0 : 10);
    }

    assertThat(tally.shortfalls(new Plan(60, 11, 11, 1)))
        .satisfiesExactly(
            pods -> assertThat(pods).contains("10 of 11: Pods that got their chips"),
            kills -> assertThat(kills).contains("10 of 11: Kills"),
            restarts -> assertThat(restarts).contains("0 of 1: Restarts of the API server"));

    tally.add(Count.API_RESTARTS);

    assertThat(tally.shortfalls(new Plan(60, 10, 10, 1))).isEmpty();
  }

  @Test
  void aLongRunMustShowThatItsTroublesStruck() {
    Tally tally = new Tally();
    for (Count count : Count.values()) {
      tally.add(count, count == Count.STATE_FAILURES ? 0 : 1);
    }

    assertThat(tally.shortfalls(new Plan(299, 1, 1, 1))).isEmpty();
    assertThat(tally.shortfalls(new Plan(300, 1, 1, 1)))
        .singleElement()
        .asString()
        .contains("failed write of its state");
  }
}
