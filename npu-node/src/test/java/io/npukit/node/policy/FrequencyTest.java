package io.npukit.node.policy;

import static io.npukit.dcmi.FaultEvent.Kind.ONE_OFF;
import static io.npukit.dcmi.FaultEvent.Kind.RAISED;
import static io.npukit.dcmi.FaultEvent.Kind.RECOVERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FrequencyTest extends Timeline {
  @Test
  void aSecondFaultOnTheEdgeOfTheWindowSeparatesForGood() {
    blip(0, MEMORY);
    assertThat(levels()).isEmpty();
    blip(DAY, MEMORY);
    poll(1000 * DAY);
    assertThat(history.escalations())
        .containsExactly(
            new Escalation(
                MEMORY,
                FaultLevel.MANUALLY_SEPARATE,
                "fault 80E01801 came 2 times within 24 h",
                Optional.empty()));
    assertThat(history.isTimed()).isFalse();
  }

  @Test
  void aFaultJustOutsideTheWindowIsForgotten() {
    blip(0, MEMORY);
    blip(DAY + 1, MEMORY);
    assertThat(levels()).isEmpty();
    poll(2 * DAY + 2);
    assertThat(history).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void eachCodeHasItsOwnCountAndLimit() {
    FaultCode thrice = FaultCode.parse("80E18005");
    blip(0, MEMORY);
    blip(10, thrice);
    blip(20, thrice);
    assertThat(levels()).isEmpty();
    blip(30, thrice);
    assertThat(history.escalations()).extracting(Escalation::code).containsExactly(thrice);
  }

  @Test
  void aFaultThatLastsAcrossARestartCountsOnceAndItsCountIsKept() {
    poll(0, MEMORY);
    restart(60_000, MEMORY);
    assertThat(levels()).isEmpty();
    poll(61_000);
    restart(120_000, MEMORY);
    assertThat(levels()).containsExactly(FaultLevel.MANUALLY_SEPARATE);
  }

  /** P and p are polls with and without the code; R, C and O are raise, recovery and one-off. */
  @ParameterizedTest
  @CsvSource({
    "PPP,1", "RP,1", "PR,1", "RR,1", "RCP,1", "PRCp,1", "PpRCp,1", "OPp,1", "PpP,2", "RCR,2",
    "PCR,2", "PRCR,2", "RCPR,2", "RCpPR,2", "RCpRP,2", "RpPCR,2", "OO,2", "OR,2", "RO,2", "ROR,2",
    "OpO,2", "RCRCR,3", "OOO,3"
  })
  void pollsAndEventsCountEachOccurrenceOnce(String steps, int occurrences) {
    for (int limit : List.of(occurrences, occurrences + 1)) {
      customize("{" + frequency(MEMORY, limit, "ManuallySeparateNPU", "") + "}");
      history = FaultHistory.NONE;
      for (int i = 0; i < steps.length(); i++) {
        switch (steps.charAt(i)) {
          case 'P' -> poll(i, MEMORY);
          case 'p' -> poll(i);
          case 'R' -> event(i, MEMORY, RAISED);
          case 'C' -> event(i, MEMORY, RECOVERED);
          default -> event(i, MEMORY, ONE_OFF);
        }
      }
      assertThat(levels()).as("with a limit of %d", limit).hasSize(limit == occurrences ? 1 : 0);
    }
  }

  @ParameterizedTest
  @CsvSource({"5000,0", "5001,1"})
  void anEventLongAfterAPolledFaultHasGoneIsAnotherOccurrence(long millis, int escalations) {
    blip(0, MEMORY);
    event(millis, MEMORY, RAISED);
    assertThat(levels()).hasSize(escalations);
  }

  @Test
  void aRecoveryOfAnUnknownFaultChangesNothing() {
    assertThat(history.signalled(policy, MEMORY, RECOVERED, START)).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void aReleaseDropsSeparationAndCountsAndDoesNotCountTheActiveFaultAgain() {
    FaultCode other = FaultCode.parse("80C98000");
    blip(0, other);
    blip(10, MEMORY);
    poll(20, MEMORY);
    history = history.released();
    poll(30, MEMORY);
    poll(40);
    poll(50, MEMORY, other);
    assertThat(levels()).isEmpty();
  }

  @Test
  void aMilderLevelEndsWithTheFaultAndTheCountStartsOver() {
    customize("{" + frequency(MEMORY, 2, "RestartNPU", "") + "}");
    blip(0, MEMORY);
    poll(10, MEMORY);
    poll(600_000, MEMORY);
    assertThat(levels()).containsExactly(FaultLevel.RESTART_CHIP);
    poll(600_001);
    assertThat(levels()).isEmpty();
    poll(600_002, MEMORY);
    assertThat(levels()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"ManuallySeparateNPU", "SeparateNPU"})
  void theReleaseWindowRunsFromTheLastRecovery(String level) {
    customize("{" + frequency(MEMORY, 2, level, ",'ReleaseTimeWindow':600") + "}");
    blip(0, MEMORY);
    blip(10, MEMORY);
    poll(500_000, MEMORY);
    assertThat(history.escalations().get(0).until()).isEmpty();
    poll(DAY);
    assertThat(history.escalations().get(0).until()).contains(at(DAY + 600_000));
    assertThat(history.isTimed()).isFalse();
    poll(DAY + 600_000);
    assertThat(levels()).extracting(FaultLevel::vendorName).containsExactly(level);
    assertThat(history.isTimed()).isTrue();
    poll(DAY + 600_001);
    assertThat(history).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void anEditOfThePolicyReleasesNoChip() {
    blip(0, MEMORY);
    blip(10, MEMORY);
    customize("{" + frequency(MEMORY, 1, "NotHandleFault", "") + "}");
    blip(20, MEMORY);
    customize("{}");
    poll(DAY);
    assertThat(levels()).containsExactly(FaultLevel.MANUALLY_SEPARATE);
  }

  @Test
  void aLoweredLimitAppliesAtTheNextOccurrence() {
    blip(0, MEMORY);
    customize("{" + frequency(MEMORY, 1, "SeparateNPU", ",'ReleaseTimeWindow':60") + "}");
    poll(10);
    assertThat(levels()).isEmpty();
    blip(20, MEMORY);
    assertThat(levels()).containsExactly(FaultLevel.SEPARATE);
    customize("{}");
    poll(30);
    assertThat(history).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void countsFromTheFutureLastOneWindowFromNow() {
    blip(100 * DAY, MEMORY);
    poll(0);
    assertThat(history.observe(policy, Set.of(MEMORY), at(DAY)).escalations()).hasSize(1);
    assertThat(history.observe(policy, Set.of(MEMORY), at(DAY + 1)).escalations()).isEmpty();
  }
}
