package io.npukit.bridge.kubelet;

import static io.npukit.bridge.kubelet.Pace.Urgency.AWAITING_IDLENESS;
import static io.npukit.bridge.kubelet.Pace.Urgency.NONE;
import static io.npukit.bridge.kubelet.Pace.Urgency.RESETTING;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.bridge.kubelet.Pace.Sight;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PaceTest {
  private static final Set<Token> ONE = Set.of(Token.of(0));
  private static final Set<Token> TWO = Set.of(Token.of(0), Token.of(1));
  private static final Sight HELD = new Sight(ONE, Optional.of(ONE));
  private static final Sight ENDED = new Sight(ONE, Optional.of(Set.of()));

  private final Pace pace = new Pace();

  @Test
  void withNothingWaitingItLooksAsUsualAndNeverPrompts() {
    pace.note(NONE, ENDED, ofSeconds(0));

    assertThat(pace.period(ofSeconds(0))).isEqualTo(ofSeconds(5));
    assertThat(promptsUntil(100)).isEmpty();
  }

  @Test
  void aJobThatKeepsItsChipIsWatchedCloselyForAMinuteAfterEachChange() {
    pace.note(AWAITING_IDLENESS, HELD, ofSeconds(100));
    pace.note(AWAITING_IDLENESS, HELD, ofSeconds(159));
    assertThat(pace.period(ofSeconds(159))).isEqualTo(ofSeconds(1));
    assertThat(pace.period(ofSeconds(160))).isEqualTo(ofSeconds(5));

    pace.note(AWAITING_IDLENESS, new Sight(TWO, Optional.of(TWO)), ofSeconds(500));
    assertThat(pace.period(ofSeconds(559))).isEqualTo(ofSeconds(1));
  }

  @Test
  void itNeverBacksOffDuringAResetOrWithNoPodLeft() {
    pace.note(RESETTING, HELD, ofSeconds(0));
    assertThat(pace.period(ofSeconds(601))).isEqualTo(ofSeconds(1));

    pace.note(AWAITING_IDLENESS, ENDED, ofSeconds(601));
    assertThat(pace.period(ofSeconds(1201))).isEqualTo(ofSeconds(1));
  }

  @Test
  void anEntryThatPodResourcesLackIsPromptedForEveryFiveSecondsAndThenEveryMinute() {
    pace.note(AWAITING_IDLENESS, ENDED, ofSeconds(0));

    assertThat(promptsUntil(200))
        .containsExactly(0, 5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 115, 175);
  }

  @Test
  void sourcesThatAgreeOrCannotBeComparedPromptNothing() {
    pace.note(AWAITING_IDLENESS, HELD, ofSeconds(0));
    assertThat(promptsUntil(10)).isEmpty();

    pace.note(AWAITING_IDLENESS, new Sight(ONE, Optional.empty()), ofSeconds(0));
    assertThat(promptsUntil(10)).isEmpty();
  }

  private List<Integer> promptsUntil(int seconds) {
    return IntStream.range(0, seconds)
        .filter(it -> pace.takePrompt(ofSeconds(it)))
        .boxed()
        .toList();
  }
}
