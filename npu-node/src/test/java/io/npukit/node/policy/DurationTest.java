package io.npukit.node.policy;

import static io.npukit.dcmi.FaultEvent.Kind.RAISED;
import static io.npukit.dcmi.FaultEvent.Kind.RECOVERED;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DurationTest extends Timeline {
  @Test
  void aLinkIsGivenTwentySecondsAndThenMustStayUpForSixty() {
    poll(0, LINK);
    poll(20_000, LINK);
    assertThat(levels()).isEmpty();
    assertThat(history.isTimed()).isTrue();
    poll(20_001, LINK);
    assertThat(history.escalations())
        .containsExactly(
            new Escalation(
                LINK,
                FaultLevel.PRE_SEPARATE,
                "fault 81078603 lasted more than 20 s",
                Optional.empty()));
    assertThat(history.isTimed()).isFalse();
    poll(30_000);
    poll(90_000);
    assertThat(history.escalations())
        .extracting(Escalation::until)
        .containsExactly(Optional.of(at(90_000)));
    assertThat(history.isTimed()).isTrue();
    poll(90_001);
    assertThat(history).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void shortOutagesDoNotAddUp() {
    poll(0, LINK);
    poll(15_000);
    event(16_000, LINK, RAISED);
    event(30_000, LINK, RECOVERED);
    event(30_001, LINK, RAISED);
    poll(50_001, LINK);
    assertThat(levels()).isEmpty();
  }

  @Test
  void aRelapseRestartsTheRecovery() {
    restart(0, LINK);
    poll(1000);
    blip(59_999, LINK);
    poll(120_000);
    assertThat(levels()).containsExactly(FaultLevel.PRE_SEPARATE);
    poll(120_001);
    assertThat(levels()).isEmpty();
  }

  @Test
  void onlyALinkThatIsFoundDownCountsAsPastItsTimeout() {
    restart(0, LINK, FaultCode.parse("81078605"));
    assertThat(history.escalations()).extracting(Escalation::code).containsExactly(LINK);
  }

  @Test
  void aKnownOutageKeepsItsAgeAcrossARestart() {
    poll(0, LINK);
    restart(20_000, LINK);
    assertThat(levels()).isEmpty();
    poll(20_001, LINK);
    assertThat(levels()).containsExactly(FaultLevel.PRE_SEPARATE);
  }

  @Test
  void anOutageThatEndedUnseenIsNotHeldAgainstTheChip() {
    poll(0, LINK);
    restart(DAY);
    assertThat(history).isEqualTo(FaultHistory.NONE);
  }

  @Test
  void aCodeWithADurationRuleCountsOncePerTimeout() {
    customize(
        "{"
            + frequency(LINK, 2, "ManuallySeparateNPU", "")
            + ","
            + duration(LINK, 1, 1, "PreSeparateNPU")
            + "}");
    blip(0, LINK);
    blip(10, LINK);
    poll(1000, LINK);
    poll(2001, LINK);
    restart(9000, LINK);
    assertThat(levels()).containsExactly(FaultLevel.PRE_SEPARATE);
    poll(10_000);
    poll(20_000, LINK);
    poll(21_001, LINK);
    assertThat(levels()).containsExactly(FaultLevel.MANUALLY_SEPARATE, FaultLevel.PRE_SEPARATE);
    history = history.released();
    assertThat(levels()).containsExactly(FaultLevel.PRE_SEPARATE);
  }

  @Test
  void anActiveFaultFollowsEachEditOfItsRule() {
    FaultCode code = FaultCode.parse("ABC");
    poll(0, code);
    customize("{" + duration(code, 5, 0, "SubHealthFault") + "}");
    poll(5001, code);
    assertThat(levels()).containsExactly(FaultLevel.DEGRADED);
    customize("{" + duration(code, 5, 0, "SeparateNPU") + "}");
    poll(5002, code);
    assertThat(levels()).containsExactly(FaultLevel.SEPARATE);
    customize("{}");
    poll(5003, code);
    assertThat(levels()).isEmpty();
  }

  @Test
  void timersStartOverWhenTheClockGoesBack() {
    poll(2 * DAY, LINK);
    poll(DAY, LINK);
    poll(DAY + 20_001, LINK);
    assertThat(levels()).containsExactly(FaultLevel.PRE_SEPARATE);
    poll(DAY + 30_000);
    poll(0);
    poll(60_001);
    assertThat(levels()).isEmpty();
  }
}
