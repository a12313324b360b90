package io.npukit.bridge.dra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OffersTest {
  private final SimulatedDriver driver = SimulatedDriver.of("910-8");
  @AutoClose private LiveNode node;

  @BeforeEach
  void start() throws InterruptedException {
    node = DraNode.surveyed(driver);
  }

  @Test
  void aFaultyChipIsUnfitAndTheNodeIsNoLongerWhole() {
    assertThat(wholeNode(node.snapshot())).containsOnly(true);

    driver.raise(new PhysicalId(3), FaultCode.parse("80E18402"));

    await().atMost(DraNode.PATIENCE).until(() -> !offers(node.snapshot()).get(3).fit());
    assertThat(offers(node.snapshot())).filteredOn(Offer::fit).hasSize(7);
    assertThat(wholeNode(node.snapshot())).containsOnly(false);
  }

  @Test
  void aChipOfADevicePluginsPodIsNotOffered() {
    node.recordListing(
        Optional.of(
            List.of(new ListedPod(new PodName("a", "b"), Map.of("main", Set.of(Token.of(6)))))));

    assertThat(offers(node.snapshot())).map(Offer::name).hasSize(7).doesNotContain("npu-6");
    assertThat(wholeNode(node.snapshot())).containsOnly(false);
  }

  @Test
  void aServerOfSevenChipsOrWithACardThatIsStillBootingIsNotWhole() {
    List<ChipStatus> chips = node.snapshot().chips();

    assertThat(wholeNode(with(chips.subList(0, 7), List.of()))).containsOnly(false);
    assertThat(wholeNode(with(chips, List.of("Card 9 is booting")))).containsOnly(false);
    assertThat(wholeNode(with(chips.subList(0, 4), List.of()))).containsOnly(true);
  }

  private NodeSnapshot with(List<ChipStatus> chips, List<String> gaps) {
    NodeSnapshot now = node.snapshot();
    return new NodeSnapshot(
        now.driver(), now.product(), now.setup(), gaps, chips, true, now.occupancy(), List.of());
  }

  private static List<Object> wholeNode(NodeSnapshot snapshot) {
    return offers(snapshot).stream().map(offer -> offer.attributes().get("wholeNode")).toList();
  }

  private static List<Offer> offers(NodeSnapshot snapshot) {
    return new Offers(snapshot, Hardware.UNKNOWN).all();
  }
}
