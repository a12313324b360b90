package io.npukit.node;

import static io.npukit.dcmi.FaultEvent.Kind.ONE_OFF;
import static io.npukit.dcmi.FaultEvent.Kind.RAISED;
import static io.npukit.dcmi.FaultEvent.Kind.RECOVERED;
import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.dcmi.Severity.MINOR;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.Availability.AVAILABLE;
import static io.npukit.node.Availability.DRAINING;
import static io.npukit.node.Availability.WITHDRAWN;
import static io.npukit.node.TestNode.HARMLESS;
import static io.npukit.node.TestNode.RESTART;
import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.UNLISTED;
import static io.npukit.node.TestNode.chip;
import static io.npukit.node.TestNode.failed;
import static io.npukit.node.TestNode.id;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultRulesTest {
  private final TestNode node = TestNode.healthy910();

  @ParameterizedTest
  @CsvSource({
    "80E21007, NotHandleFault, AVAILABLE",
    "81A3880C, SubHealthFault, AVAILABLE",
    "80C98008, RestartRequest, WITHDRAWN",
    "80E01801, RestartBusiness, WITHDRAWN",
    "8C0E4E00, FreeRestartNPU, WITHDRAWN",
    "80E18005, RestartNPU, WITHDRAWN",
    "80818c00, SeparateNPU, WITHDRAWN",
    "A2301001, SeparateNPU, WITHDRAWN"
  })
  void aListedCodeHasTheVendorsLevelWhateverTheAlarmOrTheHolder(
      String code, String level, Availability availability) {
    node.hold(3).poll(3, MAJOR, FaultCode.parse(code));

    assertThat(node.status(3).level().vendorName()).isEqualTo(level);
    assertThat(node.availability(3)).isEqualTo(availability);
  }

  @Test
  void theLevelIsTheWorstOfTheActiveCodesAndMovesBothWays() {
    assertThat(node.poll(3, MAJOR, HARMLESS, SEPARATE, RESTART).status(3).level())
        .isEqualTo(FaultLevel.SEPARATE);
    assertThat(node.status(3).reason()).contains("80E18402", "80E18005", "reset the chip");
    assertThat(node.poll(3, MAJOR, HARMLESS, RESTART).status(3).level())
        .isEqualTo(FaultLevel.RESTART_CHIP);
    assertThat(node.poll(3, MAJOR, HARMLESS).availability(3)).isEqualTo(AVAILABLE);
    assertThat(node.poll(3, NONE).status(3).level()).isEqualTo(FaultLevel.NONE);
  }

  @Test
  void aListedCodeDoesNotHideAnUnlistedOne() {
    node.hold(3).poll(3, MAJOR, HARMLESS, UNLISTED);

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.status(3).reason()).contains("8ABCDEF0", "not in the fault table");
  }

  @Test
  void anUnlistedCodeThatTheDriverRatesMinorSparesTheJobButTakesNoNewOne() {
    node.hold(3, 4).event(3, UNLISTED, MINOR, RAISED).poll(4, MINOR, UNLISTED);
    node.poll(5, MINOR, UNLISTED);

    assertThat(node.availability(3)).isEqualTo(DRAINING);
    assertThat(node.availability(4)).isEqualTo(DRAINING);
    assertThat(node.availability(5)).isEqualTo(WITHDRAWN);
  }

  @Test
  void anUnlistedCodeWithNoRatingIsSerious() {
    node.hold(3)
        .poll(3, new Reading.Unsupported<>("dcmi_health"), new Reading.Value<>(Set.of(UNLISTED)));

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void anUnlistedNoticeFoundByAPollSparesTheJobAsItsEventWould() {
    assertThat(node.hold(3).poll(3, NONE, UNLISTED).availability(3)).isEqualTo(DRAINING);
  }

  @Test
  void aLevelThatSparesTheJobDoesNotMaskAMilderOneThatEndsIt() {
    node.hold(3).poll(3, MINOR, UNLISTED, RESTART);

    assertThat(node.status(3).level()).isEqualTo(FaultLevel.PRE_SEPARATE);
    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void aMajorAlarmWithoutACodeIsUnhealthyAndAMinorOneIsNot() {
    assertThat(node.poll(3, MAJOR).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(3, MINOR).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void anEventActsAtOnceAndOutlivesPollsThatDoNotListItYet() {
    assertThat(node.event(3, SEPARATE, MAJOR, RAISED).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.after(ofMillis(2999)).poll(3, NONE).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.after(ofMillis(1)).poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aSlowPollThatBeganBeforeTheEventCannotClearIt() {
    Instant began = node.now;
    node.after(ofSeconds(1)).event(3, SEPARATE, MAJOR, RAISED).after(ofSeconds(60));
    node.apply(
        new Input.Polled(id(3), began, new Reading.Value<>(NONE), new Reading.Value<>(Set.of())));

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
  }

  @Test
  void aRecoveryCountsOnlyOnceTheDriverStopsListingTheCode() {
    node.event(3, SEPARATE, MAJOR, RAISED).event(3, SEPARATE, MAJOR, RECOVERED);

    assertThat(node.availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(3, MAJOR, SEPARATE).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aRecoveryOfAFaultThatWasNeverSeenChangesNothing() {
    NodeSnapshot before = node.snapshot();

    assertThat(node.event(3, SEPARATE, MAJOR, RECOVERED).snapshot()).isEqualTo(before);
  }

  @Test
  void aOneOffFaultLastsOnePeriod() {
    node.event(3, RESTART, MAJOR, ONE_OFF);

    assertThat(node.status(3).faults()).singleElement().matches(Fault::oneOff);
    assertThat(node.after(ofMillis(4999)).poll(3, NONE).availability(3)).isEqualTo(WITHDRAWN);
    assertThat(node.after(ofMillis(1)).poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aFloodOfCodesIsBounded() {
    IntStream.range(1, 1000).forEach(code -> node.event(3, new FaultCode(code), MAJOR, RAISED));

    assertThat(node.status(3).faults()).hasSize(256);
  }

  @Test
  void aLinkThatIsDownLeavesTheChipHealthy() {
    node.inspect(3, null, null, true).inspect(4, null, null, true);
    node.inspect(3, null, null, false).poll(4, MAJOR, FaultCode.parse("81078603"));
    assertThat(node.after(ofSeconds(20)).apply(new Input.Tick()).status(3).networkHealthy())
        .as("within the link's timeout")
        .isTrue();
    node.after(ofMillis(1)).apply(new Input.Tick());

    assertThat(List.of(node.status(3), node.status(4)))
        .allMatch(chip -> !chip.networkHealthy() && chip.availability() == AVAILABLE);
    assertThat(node.inspect(3, null, null, null).status(3).networkHealthy()).isFalse();
    assertThat(node.inspect(3, null, null, true).status(3).networkHealthy()).isFalse();
    assertThat(node.after(ofSeconds(61)).apply(new Input.Tick()).status(3).networkHealthy())
        .isTrue();
  }

  @Test
  void nothingThatHappensToSomeChipsChangesTheOthersAndAllRecover() {
    Random random = new Random(20301);
    List<ChipStatus> bystanders = node.snapshot().chips().subList(4, 8);
    List<FaultCode> codes = List.of(SEPARATE, RESTART, HARMLESS, UNLISTED);
    for (int step = 0; step < 5000; step++) {
      int chip = random.nextInt(4);
      FaultCode code = codes.get(random.nextInt(4));
      Severity severity = List.of(Severity.values()).get(random.nextInt(4));
      node.after(ofMillis(random.nextInt(9000)));
      switch (random.nextInt(7)) {
        case 0 ->
            node.event(
                chip, code, severity, List.of(FaultEvent.Kind.values()).get(random.nextInt(3)));
        case 1 -> node.poll(chip, severity, code);
        case 2 -> node.stall(chip);
        case 3 -> node.poll(chip, failed(-8001 - random.nextInt(12)), failed(-8005));
        case 4 -> node.claim(chip, 4 + chip);
        case 5 -> node.offer(chip, 4 + chip);
        default -> node.poll(chip, NONE);
      }
      assertThat(node.snapshot().chips().subList(4, 8)).as("step %d", step).isEqualTo(bystanders);
      assertThat(node.snapshot().chips())
          .as("step %d", step)
          .filteredOn(status -> status.availability() == AVAILABLE)
          .allMatch(it -> it.answering() && it.level().compareTo(FaultLevel.DEGRADED) <= 0);
    }
    node.after(ofSeconds(5));
    IntStream.range(0, 4).forEach(chip -> node.poll(chip, NONE));
    // A frequency rule has separated those on which a fault kept coming.
    node.state.separated().forEach(chip -> node.apply(new Input.Released(chip)));

    assertThat(node.snapshot().chips()).allMatch(chip -> chip.availability() == AVAILABLE);
  }
}
