package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_310P;
import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.Availability.AVAILABLE;
import static io.npukit.node.Availability.WITHDRAWN;
import static io.npukit.node.TestNode.chip;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.id;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Inventory;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InventoryRulesTest {
  private final TestNode node =
      TestNode.healthy(NodeSettings.defaults(), chips(ASCEND_910, 0, 1, 4));

  @Test
  void noChipIsListedBeforeItsFirstPoll() {
    TestNode fresh = new TestNode(NodeSettings.defaults()).scan(chips(ASCEND_910, 0, 1));

    assertThat(fresh.snapshot().listed()).isEmpty();
    assertThat(fresh.poll(0, NONE).snapshot().surveyed()).isFalse();
    assertThat(fresh.stall(1).snapshot().surveyed()).isTrue();
  }

  @Test
  void aLateChipJoinsAfterItsFirstPoll() {
    node.scan(chips(ASCEND_910, 0, 1, 3, 4));

    assertThat(node.availability(3)).isEqualTo(Availability.UNLISTED);
    assertThat(node.poll(3, NONE).availability(3)).isEqualTo(AVAILABLE);
  }

  @Test
  void aVanishedChipStaysCountedAndReturnsOnlyAfterAPoll() {
    node.hold(1).scan(chips(ASCEND_910, 0, 4));

    assertThat(node.availability(1)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(1, NONE).availability(1)).as("a stale answer").isEqualTo(WITHDRAWN);
    assertThat(node.scan(chips(ASCEND_910, 0, 1, 4)).availability(1)).isEqualTo(WITHDRAWN);
    assertThat(node.poll(1, NONE).availability(1)).isEqualTo(AVAILABLE);
  }

  @Test
  void aScanWithGapsDoesNotProveAChipGone() {
    assertThat(node.scan(chips(ASCEND_910, 0, 4), "Card 103 hangs.").availability(1))
        .isEqualTo(AVAILABLE);
  }

  @Test
  void aChipWhoseAddressAnotherHasTakenIsGoneEvenInAScanWithGaps() {
    node.scan(List.of(chip(ASCEND_910, 4, 103, 0, "", 2)), "A card is booting.");

    assertThat(node.availability(0)).isEqualTo(AVAILABLE);
    assertThat(node.availability(1)).isEqualTo(WITHDRAWN);
    assertThat(node.status(4).chip().address().card()).isEqualTo(new CardId(103));
  }

  @Test
  void aDriverThatCannotScanLeavesTheChipsAsTheyWere() {
    List<ChipStatus> before = node.snapshot().chips();
    node.apply(new Input.DriverUnavailable(DriverStatus.broken("It hangs.")));

    assertThat(node.snapshot().chips()).isEqualTo(before);
    assertThat(node.snapshot().driver().condition()).isEqualTo(DriverStatus.Condition.BROKEN);
  }

  @Test
  void anExcludedChipIsNeitherListedNorWaitedFor() {
    TestNode fresh = new TestNode(NodeSettings.defaults().withExcluded(ids(1)));
    fresh.scan(chips(ASCEND_910, 0, 1)).poll(0, NONE);

    assertThat(fresh.snapshot().surveyed()).isTrue();
    assertThat(fresh.snapshot().listed()).extracting(ChipStatus::id).containsExactly(id(0));
  }

  @Test
  void aChipWithVnpusIsNotOfferedWhole() {
    assertThat(node.inspect(1, 2, null, null).availability(1)).isEqualTo(AVAILABLE);
    assertThat(node.inspect(1, null, null, null).snapshot().whole())
        .extracting(ChipStatus::id)
        .containsExactly(id(0), id(4));
    assertThat(node.inspect(1, 0, null, null).snapshot().whole()).hasSize(3);
  }

  @Test
  void aSlowListingOfVnpusDoesNotUndoALaterOne() {
    node.inspect(1, 2, null, null);

    node.apply(new Input.VnpusListed(id(1), node.now.minusMillis(1), List.of()));

    assertThat(node.status(1).vnpus()).hasSize(2);
  }

  @Test
  void aResetWhoseEndWasNeverSavedSparesTheJobThatHasComeSince() {
    Run run = new Run(id(0), ids(0, 1), Run.Phase.BOOTING, node.now);
    node.hold(1);
    node.state = node.state.with(new Resets(Optional.of(run), Map.of(), Map.of(), node.now));

    assertThat(node.availability(0)).isEqualTo(WITHDRAWN);
    assertThat(node.availability(1)).isEqualTo(Availability.DRAINING);
  }

  @Test
  void whereTheDriverHasNeverToldOfVnpusTheirDeviceNodesDo() {
    HostFacts host = new HostFacts(Set.of("davinci_manager", "vdavinci116"), Set.of(), Map.of());
    node.apply(new Input.Scanned(new Inventory(chips(ASCEND_910, 0, 1), List.of()), host));

    assertThat(node.availability(0)).isEqualTo(AVAILABLE);
    assertThat(node.availability(1)).isEqualTo(Availability.UNLISTED);
    assertThat(node.inspect(1, 0, null, null).availability(1)).isEqualTo(AVAILABLE);
  }

  @Test
  void anUnknownFamilyIsReportedByNameAndNotServed() {
    NodeSnapshot unknown = TestNode.healthy(NodeSettings.defaults(), chips(null, 0, 1)).snapshot();

    assertThat(unknown.driver().condition()).isEqualTo(DriverStatus.Condition.BROKEN);
    assertThat(unknown.driver().detail()).contains("\"999X\"");
    assertThat(unknown.surveyed()).isFalse();
    assertThat(unknown.listed()).isEmpty();
  }

  @Test
  void aLateChipOfAnotherFamilyChangesNeitherTheResourceNorTheOthers() {
    TestNode mixed = TestNode.healthy(NodeSettings.defaults(), chips(ASCEND_910, 4));
    mixed.scan(List.of(chips(ASCEND_310P, 0).get(0), chips(ASCEND_910, 4).get(0)));

    assertThat(mixed.snapshot().product().orElseThrow().deviceType()).isEqualTo("Ascend910");
    assertThat(mixed.snapshot().listed()).extracting(ChipStatus::id).containsExactly(id(4));
    assertThat(mixed.snapshot().machine().orElseThrow().chips()).containsExactly(4);
  }

  @ParameterizedTest
  @CsvSource({"NODES, WITHDRAWN", "CDI, WITHDRAWN", "RUNTIME, AVAILABLE"})
  void chipsTakeNoWorkWhileARequiredDeviceNodeIsMissing(
      Injection injection, Availability expected) {
    List<Chip> chips = chips(ASCEND_910, 0);
    TestNode bare = TestNode.healthy(NodeSettings.defaults().withInjection(injection), chips);
    bare.apply(new Input.Scanned(new Inventory(chips, List.of()), HostFacts.NONE));

    assertThat(bare.availability(0)).isEqualTo(expected);
    assertThat(bare.scan(chips).availability(0)).isEqualTo(AVAILABLE);
  }
}
