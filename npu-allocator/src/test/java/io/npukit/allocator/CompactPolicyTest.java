package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Placement.Placed;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CompactPolicyTest {
  @Test
  void leavesAWholeRingWhereTheVendorBreaksIt() {
    Node node = node("910-8", 1, 2, 3, 4, 5, 6, 7);

    assertThat(place(node, 2)).containsExactly(1, 2);
    assertThat(((Placed) Policy.vendor().place(node, Request.of(2))).chips()).containsExactly(4, 5);
  }

  @Test
  void takesUnpairedChipsOfABox16RingFirst() {
    assertThat(place(node("A2-16", 0, 1, 2, 8, 9, 11, 12), 1)).containsExactly(2);
  }

  @Test
  void keepsFivePairsOfABox16ForATenChipJob() {
    assertThat(place(node("A2-16", 0, 1, 2, 3, 4, 8, 9, 10, 11, 12, 13), 1)).containsExactly(13);
  }

  @Test
  void keepsAWholeBox16RingBeforePairs() {
    assertThat(place(node("A2-16", 0, 1, 2, 3, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15), 2))
        .containsExactly(0, 1);
  }

  @Test
  void takesWholeCardsWhenThatLeavesAsMuch() {
    assertThat(place(node("300I-16", 0, 4, 5, 6, 7, 8, 9, 10, 11), 8))
        .isEqualTo(ChipSet.range(4, 12));
  }

  @Test
  void spendsAGroupWithADeadChipBeforeOneThatCanBecomeWhole() {
    assertThat(place(node("910-8", 0, 1, 2, 4, 5, 6).withUnhealthy(ChipSet.of(7)), 2))
        .containsExactly(4, 5);
    assertThat(place(node("A3-16", 0, 2).withUnhealthy(ChipSet.of(3)), 1)).containsExactly(2);
  }

  @Test
  void givesLinkedChipsBeforeSingleCardsOnAMixedHost() {
    Machine mixed = Machine.atlas300IDuo(List.of(ChipSet.of(0), ChipSet.of(1), ChipSet.of(2, 3)));
    Node node = Node.of(mixed, mixed.chips());

    assertThat(place(node, 1)).containsExactly(0);
    assertThat(place(node, 2)).containsExactly(2, 3);
    assertThat(place(node, 3)).containsExactly(0, 2, 3);
    assertThat(place(node, 4)).containsExactly(0, 1, 2, 3);
  }

  @Test
  void spendsBadPortsFirstButNeverBreaksARingForThem() {
    assertThat(place(node("910-8", 0, 1, 2, 3, 4, 5, 6, 7).withNetworkUnhealthy(ChipSet.of(6)), 2))
        .containsExactly(4, 6);
    assertThat(place(node("910-8", 1, 2, 3, 4, 5, 6, 7).withNetworkUnhealthy(ChipSet.of(6)), 2))
        .containsExactly(1, 2);
  }

  @Test
  void staysOnOneCpuAndFillsTheBusiestFirst() {
    Machine machine =
        Machine.named("A2-8").withNumaNodes(Map.of(0, 0, 2, 0, 1, 1, 3, 1, 4, 2, 6, 2, 5, 3, 7, 3));

    assertThat(place(Node.of(machine, machine.chips()), 2)).containsExactly(0, 2);
    assertThat(place(Node.of(machine, ChipSet.range(0, 7)), 1)).containsExactly(5);
  }

  @Test
  void keepsPairsAndCardsOnOneCpu() {
    Map<Integer, Integer> numa = new HashMap<>();
    IntStream.range(0, 16).forEach(id -> numa.put(id, id / 4 % 2));
    Machine cards = Machine.named("300I-16").withNumaNodes(numa);
    Machine modules = Machine.named("A3-16").withNumaNodes(numa);
    ChipSet oneCpu = ChipSet.of(0, 1, 2, 3, 8, 9, 10, 11);

    assertThat(place(Node.of(cards, cards.chips()), 8)).isEqualTo(oneCpu);
    assertThat(place(Node.of(modules, modules.chips()), 8)).isEqualTo(oneCpu);
  }

  static Stream<String> machinesWithoutPairs() {
    return Machine.names().stream().filter(name -> !name.equals("A2-16"));
  }

  @ParameterizedTest
  @MethodSource("machinesWithoutPairs")
  void noLegalSetLeavesLargerSlotsOrElseSpendsMoreBadPorts(String name) {
    Oracle oracle = Oracle.named(name);
    int[] groups = oracle.machine.groups().stream().mapToInt(oracle::subset).toArray();
    int[] fitting = oracle.fittingSizes();
    Random random = new Random(3);
    for (int round = 0; round < 400; round++) {
      int free = random.nextInt(oracle.subsetCount) | (random.nextInt() & (oracle.subsetCount - 1));
      int offline = random.nextInt(oracle.subsetCount);
      int size = 1 + random.nextInt(oracle.chipCount);
      // Across 300I cards the ports are spent card by card, which need not be the very best.
      int counted = name.equals("300I-16") && size > 4 ? 0 : offline;
      if ((fitting[free] & (1 << size)) == 0) {
        continue;
      }
      Function<Integer, Long> worth =
          set ->
              100 * slots(groups, fitting[groups[0]], free & ~set)
                  + Integer.bitCount(set & counted);
      long best =
          oracle.candidates(free, 0, size).stream()
              .filter(oracle::isLegal)
              .map(worth)
              .max(Long::compare)
              .orElseThrow();
      Node node =
          Node.of(oracle.machine, oracle.chips(free)).withNetworkUnhealthy(oracle.chips(offline));

      assertThat(worth.apply(oracle.subset(place(node, size))))
          .as("%s on %s", size, node)
          .isEqualTo(best);
    }
  }

  /**
   * Counts the jobs of each size that the groups could still take, larger sizes weighing more, and
   * last the groups that are full.
   */
  private static long slots(int[] groups, int sizesInAGroup, int free) {
    long slots = 0;
    for (int size = 8; size >= 1; size--) {
      slots *= 20;
      for (int group : groups) {
        slots += (sizesInAGroup & (1 << size)) == 0 ? 0 : Integer.bitCount(group & free) / size;
      }
    }
    return 20 * slots + Arrays.stream(groups).filter(group -> (group & free) == 0).count();
  }

  private static Node node(String machine, int... free) {
    return Node.of(Machine.named(machine), ChipSet.of(free));
  }

  private static ChipSet place(Node node, int count) {
    return ((Placed) Policy.compact().place(node, Request.of(count))).chips();
  }
}
