package io.npukit.node.policy;

import static io.npukit.dcmi.FaultEvent.Kind.ONE_OFF;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EchoTest extends Timeline {
  private static final FaultCode BUS = FaultCode.parse("80C98009");

  @BeforeEach
  void giveTheMemoryErrorADurationRule() {
    customize(
        "{"
            + duration(MEMORY, 30, 0, "RestartNPU")
            + ","
            + frequency(BUS, 2, "ManuallySeparateNPU", "")
            + "}");
  }

  @Test
  void byDefaultNothingIsSuppressed() {
    policy = FaultPolicy.builtIn();
    poll(0, MEMORY, BUS);
    assertThat(history.suppressed()).isEmpty();
  }

  @Test
  void aBusErrorAloneIsHeldForFiveSeconds() {
    FaultCode vectorBus = FaultCode.parse("80CB8009");
    poll(0, BUS, vectorBus);
    poll(5000, BUS, vectorBus);
    assertThat(history.suppressed()).containsOnly(BUS, vectorBus);
    assertThat(history.isTimed()).isTrue();
    poll(5001, BUS, vectorBus);
    assertThat(history.suppressed()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"4999,true", "5000,false", "-4999,true", "-5000,false"})
  void aBusErrorWithinFiveSecondsOfAMemoryErrorIsDropped(long after, boolean dropped) {
    poll(0, after > 0 ? MEMORY : BUS);
    poll(Math.abs(after), MEMORY, BUS);
    poll(20_000, MEMORY, BUS);
    assertThat(history.suppressed().contains(BUS)).isEqualTo(dropped);
    poll(20_001);
    poll(60_000, BUS);
    poll(65_001, BUS);
    assertThat(levels()).as("whether the first one counted").hasSize(dropped ? 0 : 1);
  }

  @Test
  void aBusErrorThatOutlivesTheMemoryErrorShows() {
    poll(0, MEMORY, BUS);
    poll(10_000, BUS);
    assertThat(history.suppressed()).isEmpty();
  }

  @Test
  void heldOccurrencesAllCountAndDoNotProlongTheWait() {
    event(0, BUS, ONE_OFF);
    event(4000, BUS, ONE_OFF);
    poll(4500);
    assertThat(levels()).isEmpty();
    poll(5001);
    assertThat(levels()).containsExactly(FaultLevel.MANUALLY_SEPARATE);
  }
}
