package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Request.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RankingTest {
  @ParameterizedTest
  @CsvSource({
    // 8(4H - p) + 8 - F
    "910-8, 0-7, , 1, 232",
    "910-8, 0-2 4 5, , 1, 251",
    "910-8, 0 1, , 1, 246",
    "910-8, 0-2, , 2, 245",
    "910-8, 1-7, , 2, 249",
    "910-8, 0-7, 7, 4, 225",
    "910-8, 0-7, , 8, 256",
    // 100H - F
    "910-4, 0-2, , 2, 397",
    "300T-2, 0 1, , 1, 198",
    "A2-8, 0-5, 7, 3, 694",
    "310P-4, 0-2, , 1, 397",
    "300I-16, 0-9, , 5, 1590",
    // 16(H - p) + 16 - F
    "A2-16, 0-4 8-15, , 2, 211",
    "A2-16, 0-14, 15, 10, 209",
    // 16(32 - p)
    "A3-16, 0-4, , 2, 464",
    "A3-16, 0-4, , 1, 448",
    "A3-16, 0-3, , 1, 208",
    // 8(4 - p)
    "300I-16, 0 1 4-6, , 1, 24",
    "300I-16, 0-2 4-7, , 2, 24",
    "300I-16, 0-3, , 2, 16",
    // 8(16 - p)
    "300I-Duo-8, 0-4, , 2, 96",
    "300I-Duo-8, 0-4, , 3, 104",
    "300I-Duo-8, 0-5, , 3, 48",
    "300I-Duo-16, 0-8, , 2, 0",
    "300I-Duo-16, 0-6 8, , 1, 0"
  })
  void vendorScoresAreThoseOfItsScheduler(
      String machine, String free, String dead, int count, int score) {
    Node node = node(machine, free).withUnhealthy(dead == null ? ChipSet.of() : chips(dead));

    assertThat(Policy.vendor().score(node, Request.of(count))).hasValue(score);
  }

  @Test
  void compactSplitsNoDuoCardWhileAnotherNodeHasAHalfFreeOne() {
    Machine machine = Machine.named("300I-Duo-8");
    Node wholeCards = Node.of(machine, ChipSet.range(0, 4));
    Node withAHalf = Node.of(machine, ChipSet.range(0, 5));

    assertThat(Policy.compact().best(List.of(wholeCards, withAHalf), Request.of(3)))
        .contains(withAHalf);
  }

  @Test
  void vendorCountsOnlyUsableChipsAndAnyEvenSplitForAMultiPodJob() {
    Node node = node("A2-16", "0-6 9-15").withNetworkUnhealthy(chips("0"));

    assertThat(Policy.vendor().score(node, Request.of(10).withScope(Scope.SEVERAL_PODS)))
        .hasValue(16 * (16 - 1) + 16 - 13);
  }

  @Test
  void compactSpendsADamagedNodeWhereVendorBreaksAnIdleOne() {
    Node idle = node("910-8", "0-7");
    Node damaged = idle.withUnhealthy(chips("0"));

    assertThat(Policy.vendor().best(List.of(damaged, idle), Request.of(4))).contains(idle);
    assertCompactOrder(Request.of(4), damaged, idle);
  }

  @Test
  void compactKeepsIdleNodesThenWholeRingsThenSpendsDamageUnlessTheFitIsMuchTighter() {
    assertCompactOrder(
        Request.of(1),
        node("910-8", "0 1").withUnhealthy(chips("7")),
        node("910-8", "0"),
        node("910-8", "0 4-7"),
        node("910-8", "0-2").withUnhealthy(chips("7")),
        node("910-8", "0-2"),
        node("910-8", "0-3").withUnhealthy(chips("7")),
        node("910-8", "0-3"),
        node("910-8", "0-7"));
  }

  @Test
  void compactCountsModulesAndPairsRatherThanLoneChips() {
    assertCompactOrder(Request.of(2), node("A3-16", "0-2 4 6 8"), node("A3-16", "0-3"));
    assertCompactOrder(Request.of(1), node("A3-16", "0-8"), node("A3-16", "0 1"));
    assertCompactOrder(Request.of(1), node("A2-16", "0-2 11-13"), node("A2-16", "0-2 8-10"));
  }

  @Test
  void compactBreaksTheSmallestSlotOfAMixedCluster() {
    assertCompactOrder(
        Request.of(2),
        node("300T-2", "0 1"),
        node("A3-16", "0-5"),
        node("910-8", "0-3"),
        node("A2-8", "0-7"),
        node("A2-16", "0-15"));
  }

  @Test
  void compactGivesBadPortsToLonePodsAndGoodOnesToMultiPodJobs() {
    Node good = node("300T-2", "0 1");
    Node bad = good.withNetworkUnhealthy(chips("0"));
    Request several = Request.of(1).withScope(Scope.SEVERAL_PODS);

    assertCompactOrder(Request.of(1), bad, good);
    assertCompactOrder(several, good, bad, bad.reserve(chips("1")));
    assertThat(((Placement.Placed) Policy.compact().place(bad, several)).chips())
        .containsExactly(1);
  }

  static Stream<Policy> policies() {
    int[] extremes = {Integer.MIN_VALUE, -1, 0, 1, 256, Integer.MAX_VALUE};
    return Stream.of(
        Policy.vendor(),
        Policy.compact(),
        Policy.of("extremes", (node, request) -> extremes[node.free().size() % extremes.length]),
        Policy.of("hashed", (node, request) -> node.free().hashCode() * 0x9E3779B9),
        Policy.of("lowest", (node, request) -> Integer.MIN_VALUE));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void rankIsAStableSortByScoreOfTheNodesThatFitAndBestIsItsFirst(Policy policy) {
    Random random = new Random(6);
    List<Node> nodes = new ArrayList<>();
    for (int index = 0; index < 600; index++) {
      Machine machine = Machine.named(Machine.names().get(random.nextInt(8)));
      List<Integer> free =
          machine.chips().toList().stream().filter(id -> random.nextInt(4) > 0).toList();
      nodes.add(Node.of(machine, ChipSet.copyOf(free)).withName("node-" + index));
    }
    for (int size = 1; size <= 17; size++) {
      Request request = Request.of(size);
      List<Node> expected =
          nodes.stream()
              .filter(node -> policy.place(node, request) instanceof Placement.Placed)
              .sorted(
                  Comparator.comparingLong(
                      node -> -(long) policy.score(node, request).orElseThrow()))
              .toList();

      assertThat(policy.rank(nodes, request)).isEqualTo(expected);
      assertThat(policy.best(nodes, request)).isEqualTo(expected.stream().findFirst());
    }
  }

  /** Gives the nodes in reverse, so that a tie fails. */
  private static void assertCompactOrder(Request request, Node... bestFirst) {
    List<Node> reversed = new ArrayList<>();
    Stream.of(bestFirst).forEach(node -> reversed.add(0, node));

    assertThat(Policy.compact().rank(reversed, request)).containsExactly(bestFirst);
  }
}
