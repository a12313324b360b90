package io.npukit.node;

import static io.npukit.dcmi.Family.ASCEND_910;
import static io.npukit.dcmi.Severity.MAJOR;
import static io.npukit.dcmi.Severity.MINOR;
import static io.npukit.dcmi.Severity.NONE;
import static io.npukit.node.Availability.AVAILABLE;
import static io.npukit.node.Availability.WITHDRAWN;
import static io.npukit.node.TestNode.SEPARATE;
import static io.npukit.node.TestNode.UNLISTED;
import static io.npukit.node.TestNode.chips;
import static io.npukit.node.TestNode.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Token;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HoldRulesTest {
  private final TestNode node =
      TestNode.healthy(
          NodeSettings.defaults().with(NodeSettings.Option.HOLDS_RECOVERED, true),
          chips(ASCEND_910, 0, 1, 2));

  @Test
  void aRecoveredChipIsReleasedOnlyByLeavingAListThatHasShownIt() {
    node.poll(1, MAJOR, SEPARATE);
    assertThat(node.status(1).holds()).isEmpty();

    node.poll(1, NONE).apply(new Input.RecoveriesShown(ids(), ids()));
    assertThat(node.status(1).holds()).containsExactly(Hold.RECOVERED);

    node.apply(new Input.RecoveriesShown(ids(1), ids()));
    assertThat(node.availability(1)).isEqualTo(WITHDRAWN);

    node.apply(new Input.RecoveriesShown(ids(), ids()));
    assertThat(node.availability(1)).isEqualTo(AVAILABLE);
  }

  @Test
  void releasingAChipThatHasFailedAgainHoldsItAtItsNextRecovery() {
    node.apply(new Input.RecoveriesShown(ids(1), ids())).poll(1, MAJOR, SEPARATE);

    node.apply(new Input.RecoveriesShown(ids(), ids())).poll(1, NONE);

    assertThat(node.status(1).holds()).containsExactly(Hold.RECOVERED);
  }

  @Test
  void aChipThatWasOnlyInDoubtIsNotHeld() {
    node.hold(0).poll(0, MINOR, UNLISTED).poll(0, NONE).stall(1).poll(1, NONE);

    assertThat(node.availability(0)).isEqualTo(AVAILABLE);
    assertThat(node.availability(1)).isEqualTo(AVAILABLE);
  }

  @Test
  void aChipInDoubtIsHeldOnlyOnceThePodsShowThatNoJobHasIt() {
    assertThat(node.poll(0, MINOR, UNLISTED).poll(0, NONE).availability(0)).isEqualTo(AVAILABLE);

    node.apply(new Input.PodsSeen(List.of())).poll(0, MINOR, UNLISTED).poll(0, NONE);

    assertThat(node.status(0).holds()).containsExactly(Hold.RECOVERED);
  }

  @Test
  void aLinkThatIsUpAgainCountsAsDownUntilItIsReleased() {
    node.inspect(2, null, null, false).inspect(2, null, null, true);
    node.after(Duration.ofSeconds(61)).apply(new Input.Tick());
    assertThat(node.status(2).networkHealthy()).isFalse();
    assertThat(node.availability(2)).isEqualTo(AVAILABLE);

    node.apply(new Input.RecoveriesShown(ids(), ids(2)));
    node.apply(new Input.RecoveriesShown(ids(), ids()));
    assertThat(node.status(2).networkHealthy()).isTrue();
  }

  @Test
  void aChipThatAPodHoldsWholeIsNotSharedOut() {
    Grant share = Grant.anonymous(Map.of(Token.replica(TestNode.id(0), 1), TestNode.id(0)));
    assertThat(Claims.objection(node.state, share, node.now)).isEmpty();

    node.claim(0);

    assertThat(Claims.objection(node.state, share, node.now).orElseThrow()).contains("held whole");
  }

  @Test
  void aSeparatedChipIsUnhealthyAlsoUnderAJobAndIsGrantedToNobody() {
    node.hold(0).apply(new Input.SeparationsShown(ids(0, 1))).claim(1);

    assertThat(node.availability(0)).isEqualTo(WITHDRAWN);
    assertThat(node.snapshot().occupancy().ledger().grants()).isEmpty();
  }
}
