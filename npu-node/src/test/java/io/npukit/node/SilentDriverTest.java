package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.dcmi.Severity.MINOR;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.Availability.AVAILABLE;
import static io.npukit.node.Availability.DRAINING;
import static io.npukit.node.Availability.WITHDRAWN;
import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.failed;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Duration;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SilentDriverTest {
  private final TestNode node = TestNode.healthy910();

  @Test
  void anIdleChipIsWithheldAtOnceAndReturnsWithTheFirstAnswer() {
    assertThat(node.stall(3).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.status(3).reason()).contains("did not answer");
    assertThat(node.status(3).faults()).isEmpty();
    assertThat(node.poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aChipInUseStaysHealthyForAMinuteFromTheFirstSilence() {
    node.hold(3).stall(3);

    assertThat(node.after(ofMillis(59_999)).stall(3).availability(3)).isEqualTo(DRAINING);
    assertThat(node.after(ofMillis(1)).stall(3).availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void anAnswerStartsTheMinuteAfresh() {
    node.hold(3).stall(3).after(ofSeconds(59)).poll(3, NONE).stall(3);

    assertThat(node.after(ofSeconds(59)).stall(3).availability(3)).isEqualTo(DRAINING);
  }

  @Test
  void anyOneSourceShowsAChipInUse() {
    node.hold(0).checkpoint(1);
    node.claim(2).inspect(3, null, 2, null);
    IntStream.range(0, 5).forEach(node::stall);

    assertThat(IntStream.range(0, 5).mapToObj(node::availability))
        .containsExactly(DRAINING, DRAINING, DRAINING, DRAINING, WITHDRAWN);
  }

  @Test
  void aProcessListThatCannotBeReadKeepsItsLastAnswer() {
    node.inspect(3, null, 2, null).inspect(3, null, null, null).stall(3);

    assertThat(node.availability(3)).isEqualTo(DRAINING);
  }

  @Test
  void aGrantThatTheKubeletNeverRecordsExpires() {
    node.claim(3).stall(3);

    assertThat(node.after(ofMillis(29_999)).stall(3).availability(3)).isEqualTo(DRAINING);
    assertThat(node.after(ofMillis(1)).stall(3).availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void aChipThatTheKubeletOffersIsIdleWhateverAStaleSourceSays() {
    node.hold(3, 4).stall(3).offer(3, 4).stall(4);

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.availability(4)).as("offered while it was fit").isEqualTo(DRAINING);
    assertThat(node.poll(3, NONE).stall(3).availability(3)).isEqualTo(DRAINING);
  }

  @Test
  void aClaimThatIncludesAnUnfitChipGrantsNothing() {
    node.stall(3).claim(2, 3).stall(2);

    assertThat(node.availability(2)).isEqualTo(WITHDRAWN);
    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void silenceKeepsTheLastFaults() {
    assertThat(node.hold(3).poll(3, MAJOR, SEPARATE).stall(3).availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void aFailedCodeQueryIsSilenceEvenIfTheAlarmIsClear() {
    node.poll(3, new Reading.Value<>(NONE), failed(-8005));

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.status(3).reason()).contains("-8005");
  }

  @Test
  void aLostChipIsUnhealthyAtOnceUntilItAnswers() {
    node.hold(3).poll(3, failed(-8012), failed(-8005));

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.status(3).faults())
        .containsExactly(
            new Fault(FaultCode.parse("40F84E00"), FaultLevel.RESTART_CHIP, true, false));
    assertThat(node.stall(3).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aFailingCodeQueryEndsNoJobWhileTheAlarmIsClear() {
    node.hold(3, 4).poll(3, new Reading.Value<>(NONE), failed(-8005));
    node.poll(4, new Reading.Value<>(MAJOR), failed(-8005)).after(ofSeconds(60));

    assertThat(node.availability(3)).isEqualTo(DRAINING);
    assertThat(node.availability(4)).isEqualTo(WITHDRAWN);
  }

  @Test
  void ourOwnFailedInitEndsNoJobAndDoesNotUseUpItsMinute() {
    node.hold(3).apply(new Input.InitFailed(DriverStatus.broken("Init failed.")));
    node.stall(4).poll(3, failed(-8008), failed(-8008)).after(Duration.ofDays(1)).stall(3);

    assertThat(node.availability(3)).isEqualTo(DRAINING);
    assertThat(node.availability(4)).isEqualTo(WITHDRAWN);
    node.scan(chips(ASCEND_910, 3, 4)).stall(3);
    assertThat(node.after(ofSeconds(59)).availability(3)).isEqualTo(DRAINING);
    assertThat(node.after(ofSeconds(1)).availability(3)).isEqualTo(WITHDRAWN);
  }

  @ParameterizedTest
  @ValueSource(ints = {-8002, -8013})
  void missingPrivilegesAreNamedAndNeverEndAJob(int code) {
    node.hold(3).poll(3, failed(code), failed(code)).poll(4, failed(code), failed(code));
    node.after(Duration.ofDays(1)).poll(3, failed(code), failed(code));

    assertThat(node.availability(3)).isEqualTo(DRAINING);
    assertThat(node.availability(4)).isEqualTo(WITHDRAWN);
    assertThat(node.status(4).faults()).isEmpty();
    assertThat(node.status(4).reason()).contains("privileged");
  }

  @Test
  void whereOneQueryIsUnsupportedTheOtherDecides() {
    Reading<Set<FaultCode>> noCodes = new Reading.Unsupported<>("dcmi_codes");
    Reading<Severity> noAlarm = new Reading.Unsupported<>("dcmi_health");
    node.poll(0, new Reading.Value<>(MINOR), noCodes).poll(1, new Reading.Value<>(MAJOR), noCodes);
    node.poll(2, noAlarm, new Reading.Value<>(Set.of()));
    node.poll(3, noAlarm, new Reading.Value<>(Set.of(SEPARATE))).poll(4, noAlarm, noCodes);

    assertThat(IntStream.range(0, 5).mapToObj(node::availability))
        .containsExactly(AVAILABLE, WITHDRAWN, AVAILABLE, WITHDRAWN, WITHDRAWN);
  }
}
