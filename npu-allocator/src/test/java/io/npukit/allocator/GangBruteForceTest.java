package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.GangPlacement.Placed;
import io.npukit.allocator.GangPlacement.Pod;
import io.npukit.allocator.GangPlacement.Refused;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GangBruteForceTest {
  private record Kind(Oracle alone, Oracle amongPods) {}

  private static final List<Kind> KINDS =
      BruteForceTest.all().stream().map(oracle -> new Kind(oracle, oracle.amongPods())).toList();

  private final Random random = new Random(8);
  private final List<Policy> policies =
      List.of(
          Policy.vendor(),
          Policy.compact(),
          Policies.choosing(
              sets -> {
                List<ChipSet> some = sets.limit(40).toList();
                return some.get(random.nextInt(some.size()));
              }));

  @Test
  void aGangIsRefusedOnlyIfNoAssignmentExists() {
    for (int round = 0; round < 600; round++) {
      List<Kind> kinds = new ArrayList<>();
      List<Node> nodes = new ArrayList<>();
      for (int count = 1 + random.nextInt(3); count > 0; count--) {
        Kind kind = KINDS.get(random.nextInt(KINDS.size()));
        Oracle oracle = kind.alone();
        kinds.add(kind);
        nodes.add(
            oracle
                .randomNode(oracle.randomSubset(random), random)
                .withNetworkUnhealthy(
                    oracle.chips(random.nextInt(2) << random.nextInt(oracle.chipCount))));
      }
      check(kinds, nodes, 1 + random.nextInt(random.nextBoolean() ? 4 : 12));
    }
  }

  @Test
  void noChoiceAmongDuoCardsStrandsALaterPod() {
    for (Kind kind : KINDS) {
      Oracle oracle = kind.alone();
      for (int free = 0; oracle.isA("300I-Duo") && free < oracle.subsetCount; free++) {
        for (int size = 2; size <= 5; size++) {
          check(List.of(kind), List.of(Node.of(oracle.machine, oracle.chips(free))), size);
        }
      }
    }
  }

  /** Tries the largest gang that has an assignment, and one with a pod more. */
  private void check(List<Kind> kinds, List<Node> nodes, int size) {
    int room = 0;
    int lonePod = 0;
    for (int index = 0; index < nodes.size(); index++) {
      Oracle alone = kinds.get(index).alone();
      Oracle oracle = kinds.get(index).amongPods();
      Node node = nodes.get(index);
      int most = oracle.mostSets(oracle.usable(node, true), size, new HashMap<>());
      room += takesOnePod(oracle) ? Math.min(1, most) : most;
      lonePod |=
          alone.candidates(alone.usable(node, false), 0, size).stream().anyMatch(alone::isLegal)
              ? 1
              : 0;
    }
    // A gang of one pod follows the rules of a lone pod, which on a Box16 can be the stricter.
    int most = room > 1 ? room : lonePod;
    for (Policy policy : policies) {
      assertThat(policy.placeGang(nodes, Gang.of(most + 1, size)))
          .as("%s pods of %s on %s", most + 1, size, nodes)
          .isInstanceOfSatisfying(
              Refused.class, refused -> assertThat(refused.fittingPods()).isEqualTo(most));
      if (most > 0) {
        Gang gang = Gang.of(most, size);
        assertThat(policy.placeGang(nodes, gang))
            .as("%s on %s", gang, nodes)
            .isInstanceOfSatisfying(Placed.class, placed -> checkPods(kinds, nodes, gang, placed));
      }
    }
  }

  private static void checkPods(List<Kind> kinds, List<Node> nodes, Gang gang, Placed placed) {
    List<Node> expected = new ArrayList<>(nodes);
    assertThat(placed.pods()).hasSize(gang.pods());
    for (Pod pod : placed.pods()) {
      int index = pod.nodeIndex();
      Oracle oracle = gang.pods() == 1 ? kinds.get(index).alone() : kinds.get(index).amongPods();
      int set = oracle.subset(pod.chips());
      assertThat(oracle.isLegal(set) && Integer.bitCount(set) == gang.chipsPerPod()).isTrue();
      assertThat(set & ~oracle.usable(expected.get(index), gang.pods() > 1)).isZero();
      assertThat(!takesOnePod(oracle) || expected.get(index).equals(nodes.get(index))).isTrue();
      assertThat(pod.node()).isEqualTo(placed.nodes().get(index));
      expected.set(index, expected.get(index).reserve(pod.chips()));
    }
    assertThat(placed.nodes()).isEqualTo(expected);
  }

  private static boolean takesOnePod(Oracle oracle) {
    return oracle.isA("910", "300T", "A3");
  }

  @Test
  void blocksAreRefusedOnlyIfNoAssignmentExists() {
    for (int round = 0; round < 1000; round++) {
      List<Node> nodes = new ArrayList<>();
      for (int count = random.nextInt(11); count > 0; count--) {
        Node node =
            node("A3-16", random.nextInt(8) == 0 ? "1-15" : "0-15")
                .withSuperPod(random.nextInt(4) - 1);
        nodes.add(random.nextInt(6) == 0 ? node.withNetworkUnhealthy(chips("3")) : node);
      }
      int blockSize = 1 + random.nextInt(3);
      int blocks = 1 + random.nextInt(4);
      Gang gang =
          Gang.of(blocks * blockSize, 16)
              .inSuperPodBlocks(blockSize)
              .withSpareNodes(random.nextInt(4));
      for (Policy policy : policies) {
        GangPlacement placement = policy.placeGang(nodes, gang);

        assertThat(placement instanceof Placed)
            .as("%s on %s", gang, nodes)
            .isEqualTo(exists(nodes, blocks, blockSize));
        if (placement instanceof Placed placed) {
          List<Node> used = placed.pods().stream().map(pod -> nodes.get(pod.nodeIndex())).toList();
          assertThat(placed.pods().stream().map(Pod::nodeIndex))
              .hasSize(gang.pods())
              .doesNotHaveDuplicates();
          for (int rank = 0; rank < used.size(); rank += blockSize) {
            assertThat(isBlock(used.subList(rank, rank + blockSize), blocks)).isTrue();
          }
        } else {
          int fewer =
              IntStream.range(1, blocks)
                  .filter(count -> exists(nodes, count, blockSize))
                  .max()
                  .orElse(0);
          assertThat(((Refused) placement).fittingPods()).isEqualTo(fewer * blockSize);
        }
      }
    }
  }

  private static boolean exists(List<Node> nodes, int blocks, int blockSize) {
    List<Integer> possible = new ArrayList<>();
    for (int subset = 0; subset < 1 << nodes.size(); subset++) {
      int members = subset;
      if (Integer.bitCount(members) == blockSize
          && isBlock(
              IntStream.range(0, nodes.size())
                  .filter(index -> (members >> index & 1) == 1)
                  .mapToObj(nodes::get)
                  .toList(),
              blocks)) {
        possible.add(members);
      }
    }
    return hasDisjoint(possible, blocks, 0);
  }

  private static boolean hasDisjoint(List<Integer> sets, int count, int taken) {
    return count == 0
        || sets.stream()
            .anyMatch(set -> (set & taken) == 0 && hasDisjoint(sets, count - 1, taken | set));
  }

  private static boolean isBlock(List<Node> nodes, int blocksInJob) {
    return nodes.stream()
        .allMatch(
            node ->
                node.superPod().isPresent()
                    && node.superPod().equals(nodes.get(0).superPod())
                    && node.free().size() == 16
                    && (blocksInJob == 1 || node.networkUnhealthy().isEmpty()));
  }
}
