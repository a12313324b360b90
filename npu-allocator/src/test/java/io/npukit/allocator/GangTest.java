package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.GangPlacement.Placed;
import io.npukit.allocator.GangPlacement.Pod;
import io.npukit.allocator.GangPlacement.Reason;
import io.npukit.allocator.GangPlacement.Refused;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GangTest {
  @Test
  void superPodsWithEqualRoomAreChosenByTheirBestNode() {
    Machine machine = Machine.named("A3-16");
    List<Node> nodes =
        List.of(
            Node.of("idle", machine).withSuperPod(1),
            Node.of("tight", machine).withSuperPod(2).reserve(ChipSet.range(2, 16)));

    GangPlacement outcome = Policy.compact().placeGang(nodes, Gang.of(1, 2).inSuperPodBlocks(1));

    assertThat(((GangPlacement.Placed) outcome).pods().get(0).node().name()).isEqualTo("tight");
  }

  @Test
  void podsShareA2NodesButNot910Nodes() {
    assertThat(
            place(
                    Policy.compact(),
                    List.of(node("A2-8", "0-7"), node("A2-8", "4-7")),
                    Gang.of(3, 2))
                .pods())
        .extracting(Pod::nodeIndex)
        .containsExactly(1, 1, 0);
    assertRefused(
        List.of(node("910-8", "0-7"), node("910-8", "4-7")),
        Gang.of(3, 2),
        Reason.TOO_LITTLE_ROOM,
        "Cannot place 3 pods of 2 chips: the nodes have room for 2; a 910, 300T or A3 node takes only one pod of a job. 2 such pods would fit now.");
  }

  @Test
  void aRefusalGivesThePodsAndSizesThatWouldFit() {
    List<Node> nodes =
        List.of(node("910-8", "0-7"), node("910-8", "0-7").withNetworkUnhealthy(chips("0")));
    Refused refused =
        assertRefused(
            nodes,
            Gang.of(2, 8),
            Reason.TOO_LITTLE_ROOM,
            "Cannot place 2 pods of 8 chips: the nodes have room for 1; chips with an unhealthy network port do not count. 1 such pod, or 2 pods of 1, 2 or 4 chips, would fit now.");

    assertThat(refused.fittingPods()).isEqualTo(1);
    assertThat(refused.fittingSizes()).containsExactly(1, 2, 4);
  }

  @Test
  void eachKindOfRefusalSaysWhy() {
    assertRefused(
        List.of(),
        Gang.of(Integer.MAX_VALUE, Integer.MAX_VALUE),
        Reason.NO_NODES,
        "there are no nodes. Neither fewer pods nor another size would fit now.");
    assertRefused(
        List.of(node("A2-16", "0-15").withSuperPod(1)),
        Gang.of(1, 16).inSuperPodBlocks(1),
        Reason.NO_NODES,
        "no A3 node has a super-pod ID");
    assertRefused(
        superPods(2),
        Gang.of(2, 1),
        Reason.ILLEGAL_SIZE,
        "no node's machine allows a pod of that size");
    assertRefused(
        superPods(2),
        Gang.of(2, 8).inSuperPodBlocks(2),
        Reason.ILLEGAL_SIZE,
        "takes 16. 2 pods of 16 chips would fit now.");
    assertRefused(
        superPods(3, 3),
        Gang.of(6, 16).inSuperPodBlocks(2),
        Reason.TOO_FEW_BLOCKS,
        "those hold 2 whole blocks. 4 such pods would fit now.");
  }

  @Test
  void blocksGoToTheFullestSuperPodThatKeepsItsSpareNodes() {
    Gang gang = Gang.of(4, 16).inSuperPodBlocks(4);
    for (Policy policy : List.of(Policy.vendor(), Policy.compact())) {
      assertThat(superPodsByRank(policy, superPods(11, 5, 7), gang)).containsOnly(2);
      assertThat(superPodsByRank(policy, superPods(11, 5, 7), gang.withSpareNodes(0)))
          .containsOnly(1);
      assertThat(superPodsByRank(policy, superPods(3, 4, 5), gang)).containsOnly(2);
    }
  }

  @Test
  void vendorFirstFillsTheSuperPodsThatItsBlocksFitExactly() {
    Gang gang = Gang.of(4, 16).inSuperPodBlocks(2);

    assertThat(superPodsByRank(Policy.vendor(), superPods(5, 6), gang)).containsExactly(1, 1, 1, 1);
    assertThat(superPodsByRank(Policy.compact(), superPods(5, 6), gang))
        .containsExactly(0, 0, 1, 1);
  }

  @Test
  void eachNodeIsScoredOnceAndAgainOnlyAfterItTookAPod() {
    AtomicInteger scored = new AtomicInteger();
    Policy counting = Policy.of("counting", (node, request) -> scored.incrementAndGet());
    List<Node> nodes = Stream.generate(() -> node("A2-8", "0-7")).limit(1000).toList();

    assertThat(place(counting, nodes, Gang.of(500, 2)).pods()).hasSize(500);
    assertThat(scored.get()).isBetween(1000, 1500);
  }

  @Test
  void aNodeThatIsListedTwiceIsAnError() {
    Node node = node("910-8", "0-7").withName("worker-1");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> Policy.compact().placeGang(List.of(node, node), Gang.of(2, 8)))
        .withMessageStartingWith("Two nodes are named worker-1.");
  }

  /** Returns super pods 0, 1 and so on with these numbers of idle nodes. */
  private static List<Node> superPods(int... sizes) {
    return IntStream.range(0, sizes.length)
        .boxed()
        .flatMap(
            id -> Stream.generate(() -> node("A3-16", "0-15").withSuperPod(id)).limit(sizes[id]))
        .toList();
  }

  private static List<Integer> superPodsByRank(Policy policy, List<Node> nodes, Gang gang) {
    return place(policy, nodes, gang).pods().stream()
        .map(pod -> pod.node().superPod().orElseThrow())
        .toList();
  }

  private static Placed place(Policy policy, List<Node> nodes, Gang gang) {
    return (Placed) policy.placeGang(nodes, gang);
  }

  private static Refused assertRefused(List<Node> nodes, Gang gang, Reason reason, String words) {
    Refused refused = (Refused) Policy.compact().placeGang(nodes, gang);
    assertThat(refused.reason()).isEqualTo(reason);
    assertThat(refused.message()).contains(words);
    return refused;
  }
}
