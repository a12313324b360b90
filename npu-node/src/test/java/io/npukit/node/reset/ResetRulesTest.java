package io.npukit.node.reset;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResetRulesTest {
  private static final PhysicalId FAULTY = new PhysicalId(1);
  private static final PhysicalId PEER = new PhysicalId(2);
  private static final Duration MILLI = Duration.ofMillis(1);

  /** One group of two chips. Its sources all answered last at {@link #askedAt}. */
  private static final class Facts implements ResetFacts {
    final Map<PhysicalId, Duration> needs = new HashMap<>(Map.of(FAULTY, Duration.ZERO));
    final Set<PhysicalId> busy = new HashSet<>();
    final Map<PhysicalId, Instant> answers = new HashMap<>();
    Set<PhysicalId> group = Set.of(FAULTY, PEER);
    Instant askedAt = Instant.EPOCH;

    @Override
    public Set<PhysicalId> chips() {
      return Set.of(FAULTY, PEER);
    }

    @Override
    public Optional<Duration> need(PhysicalId chip) {
      return Optional.ofNullable(needs.get(chip));
    }

    @Override
    public boolean isWell(PhysicalId chip) {
      return !needs.containsKey(chip);
    }

    @Override
    public Set<PhysicalId> group(PhysicalId chip) {
      return group;
    }

    @Override
    public Optional<String> objection(PhysicalId chip, Instant askedAfter) {
      if (busy.contains(chip)) {
        return Optional.of("a pod has it");
      }
      return askedAt.isAfter(askedAfter) ? Optional.empty() : Optional.of("nobody was asked");
    }

    @Override
    public boolean hasAnsweredSince(PhysicalId chip, Instant time) {
      return !answers.getOrDefault(chip, Instant.EPOCH).isBefore(time);
    }

    @Override
    public Duration bootPatience() {
      return Duration.ofSeconds(150);
    }
  }

  private final Facts facts = new Facts();
  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Resets resets = Resets.NONE;

  @Test
  void aFaultGetsItsWholeTimeToPass() {
    facts.needs.put(FAULTY, seconds(15));

    assertThat(askedAfter(Duration.ZERO)).isEmpty();
    assertThat(askedAfter(seconds(15).minus(MILLI))).isEmpty();
    assertThat(askedAfter(MILLI)).contains(Run.Phase.WITHDRAWN);
  }

  @Test
  void aBusyPeerKeepsTheGroupAsItIsAndIsNamed() {
    facts.busy.add(PEER);

    assertThat(askedAfter(seconds(1))).isEmpty();
    assertThat(status(FAULTY).orElseThrow().text()).endsWith("chip 2: a pod has it");
    assertThat(status(PEER)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"9999, true", "10000, false"})
  void onlyAnswersYoungerThanTenSecondsBeginARun(long ageMillis, boolean begins) {
    facts.askedAt = now;

    assertThat(after(Duration.ofMillis(ageMillis)).isPresent()).isEqualTo(begins);
  }

  @Test
  void theOrderWaitsForAnswersFromMoreThanThreeSecondsAfterTheWithdrawal() {
    askedAfter(Duration.ZERO);

    assertThat(askedAfter(seconds(3))).contains(Run.Phase.WITHDRAWN);
    assertThat(resets.attempts()).isEmpty();
    assertThat(askedAfter(MILLI)).contains(Run.Phase.ORDERED);
    assertThat(resets.attempts()).containsOnlyKeys(FAULTY);
  }

  @Test
  void aWithdrawalThatIsNotConfirmedEndsAfterTenSecondsAndTheNextWaitsTenMore() {
    askedAfter(Duration.ZERO);

    assertThat(after(seconds(10))).contains(Run.Phase.WITHDRAWN);
    assertThat(askedAfter(MILLI)).isEmpty();
    assertThat(askedAfter(seconds(10).minus(MILLI))).isEmpty();
    assertThat(askedAfter(MILLI)).contains(Run.Phase.WITHDRAWN);
  }

  @Test
  void aWithdrawalEndsWhenAPeerBecomesBusy() {
    askedAfter(Duration.ZERO);
    facts.busy.add(PEER);

    assertThat(askedAfter(seconds(4))).isEmpty();
  }

  @Test
  void aWithdrawalEndsWhenTheFaultPasses() {
    askedAfter(Duration.ZERO);
    facts.needs.clear();

    assertThat(askedAfter(seconds(4))).isEmpty();
  }

  @Test
  void aWithdrawalEndsWhenTheGroupTurnsOutToBeAnother() {
    askedAfter(Duration.ZERO);
    facts.group = Set.of(FAULTY);

    assertThat(askedAfter(seconds(4))).isEmpty();
  }

  @Test
  void aPodCancelsARunOnlyOnItsOwnGroupAndOnlyUntilTheOrder() {
    askedAfter(Duration.ZERO);
    assertThat(resets.yieldingTo(Set.of(new PhysicalId(7)), now).run()).isPresent();
    assertThat(resets.yieldingTo(Set.of(PEER), now).run()).isEmpty();

    askedAfter(seconds(4));
    assertThat(resets.yieldingTo(Set.of(PEER), now).run()).isPresent();
  }

  @Test
  void chipsThatNeverBootAreCheckedAfterThePatienceAndLetGoAfterThirtySecondsMore() {
    order();
    resets = resets.called(now);

    assertThat(after(seconds(150))).contains(Run.Phase.BOOTING);
    assertThat(after(MILLI)).contains(Run.Phase.CHECKING);
    assertThat(after(seconds(30))).contains(Run.Phase.CHECKING);
    assertThat(after(MILLI)).isEmpty();
  }

  @Test
  void theCheckNeedsAnAnswerOfEveryChipFromAfterTheBoot() {
    order();
    resets = resets.called(now).booted(now);
    facts.answers.putAll(Map.of(FAULTY, now, PEER, now.minus(MILLI)));
    assertThat(after(seconds(1))).contains(Run.Phase.CHECKING);

    facts.answers.put(PEER, now);
    assertThat(after(MILLI)).isEmpty();
  }

  @Test
  void theThirdVainAttemptGivesUpAtOnceAndUntilTheChipIsWell() {
    attempt();
    attempt();
    assertThat(status(FAULTY).map(ResetStatus::stage)).contains(ResetStatus.Stage.WAITING);

    attempt();
    assertThat(status(FAULTY).map(ResetStatus::stage)).contains(ResetStatus.Stage.GIVEN_UP);
    assertThat(askedAfter(Duration.ofDays(1))).isEmpty();

    facts.needs.clear();
    after(MILLI);
    assertThat(resets.attempts()).isEmpty();
  }

  @Test
  void aReleaseGivesTheAttemptsBack() {
    IntStream.range(0, Attempts.LIMIT).forEach(time -> attempt());
    resets = resets.released(FAULTY);

    assertThat(askedAfter(seconds(10))).contains(Run.Phase.WITHDRAWN);
  }

  @ParameterizedTest
  @CsvSource({"-1, false", "0, true"})
  void anAttemptCountsForSixHours(long millis, boolean begins) {
    resets =
        new Resets(
            Optional.empty(),
            Map.of(FAULTY, new Attempts(List.of(now, now, now), false)),
            Map.of(),
            now);

    assertThat(askedAfter(Attempts.WINDOW.plusMillis(millis)).isPresent()).isEqualTo(begins);
  }

  @Test
  void anAbandonedOrderDoesNotCountAndAnUnsupportedOneIsTheLast() {
    order();

    assertThat(resets.abandoned(now).attempts()).isEmpty();
    resets = resets.unsupported(now);
    assertThat(askedAfter(seconds(60))).isEmpty();
    assertThat(status(FAULTY).map(ResetStatus::stage)).contains(ResetStatus.Stage.GIVEN_UP);
  }

  @Test
  void aRestartForgetsAWithdrawalAndNeverRepeatsAnOrder() {
    askedAfter(Duration.ZERO);
    assertThat(resets.stored()).isEqualTo(Resets.NONE);

    askedAfter(seconds(4));
    resets = resets.stored().resumed(now);
    assertThat(after(seconds(150))).contains(Run.Phase.BOOTING);
    assertThat(resets.of(FAULTY).times()).hasSize(1);
  }

  private void order() {
    askedAfter(seconds(10));
    assertThat(askedAfter(seconds(4))).contains(Run.Phase.ORDERED);
  }

  private void attempt() {
    order();
    resets = resets.called(now).booted(now);
    facts.answers.putAll(Map.of(FAULTY, now, PEER, now));
    assertThat(after(MILLI)).isEmpty();
  }

  private Optional<Run.Phase> askedAfter(Duration time) {
    facts.askedAt = now.plus(time);
    return after(time);
  }

  private Optional<Run.Phase> after(Duration time) {
    now = now.plus(time);
    resets = new ResetRules(facts, now).advance(resets);
    return resets.run().map(Run::phase);
  }

  private Optional<ResetStatus> status(PhysicalId chip) {
    return new ResetRules(facts, now).status(resets, chip);
  }

  private static Duration seconds(int count) {
    return Duration.ofSeconds(count);
  }
}
