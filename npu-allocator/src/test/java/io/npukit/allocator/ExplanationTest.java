package io.npukit.allocator;

import static io.npukit.allocator.Nodes.chips;
import static io.npukit.allocator.Nodes.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Request.Scope;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ExplanationTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          compact | 910-8      | 1-7       | 2 | takes the ring [0, 1, 2, 3], which keeps the ring [4, 5, 6, 7] whole.
          vendor  | 910-8      | 1-7       | 2 | takes the ring [4, 5, 6, 7] rather than a tighter one, to leave an even number
          compact | 910-8      | 0-2 4 5   | 1 | takes the ring [0, 1, 2, 3] rather than a tighter one, to leave an even number
          compact | 910-8      | 0-2 5     | 2 | takes the ring [0, 1, 2, 3], the only one with room.
          compact | 910-8      | 0-2 4 5   | 2 | which at 2 free is as tight a fit as any.
          compact | 910-8      | 0-7       | 4 | rates no other set higher
          vendor  | 910-8      | 0-4       | 4 | they must lie in one ring. No other legal set is free.
          compact | A2-16      | 0-4 8-13  | 1 | rather than a tighter one, to keep more pairs (i, i+8) free
          compact | A2-16      | 0-2 8 9 11 12 | 1 | spends chips without a free partner (i, i+8) first.
          compact | A3-16      | 0-2       | 1 | keeps the module [0, 1] whole.
          compact | 300I-16    | 0-9       | 5 | leaves the other free chips on as few cards as it can.
          vendor  | 300I-16    | 0-9       | 5 | empties the cards with the fewest free chips first.
          vendor  | 300I-Duo-8 | 0-4       | 3 | takes [4], whose partner is not free
          compact | 300I-Duo-8 | 0-3       | 3 | splits a card for [2], since none is half free.
          """)
  void namesTheReasonThatDecided(
      String policy, String machine, String free, int count, String words) {
    Policy chosen = policy.equals("vendor") ? Policy.vendor() : Policy.compact();

    assertThat(explain(chosen, node(machine, free), Request.of(count))).contains(words);
  }

  @Test
  void aMustIncludeChipIsGivenAsTheReasonAndIsNotCalledFree() {
    Machine machine = Machine.named("910-8");
    Request request = Request.of(2).including(ChipSet.of(5));

    Placement placed = Policy.compact().place(Node.of("idle", machine), request);
    Placement refused = Policy.compact().place(Node.of(machine, ChipSet.of(0, 1)), request);

    assertThat(((Placement.Placed) placed).explanation()).contains("which holds [5]");
    assertThat(((Placement.Refused) refused).message()).contains("free or included chips");
  }

  @Test
  void namesATieBreakerOnlyIfItChangedTheChoice() {
    Node node = node("910-8", "0-2 4-6");
    Machine numa = node.machine().withNumaNodes(Map.of(4, 1, 5, 1, 0, 2, 1, 3, 2, 4));
    Request two = Request.of(2);

    assertThat(explain(Policy.compact(), node.withUnhealthy(chips("7")), two))
        .contains("short of a chip");
    assertThat(explain(Policy.compact(), node.withUnhealthy(chips("3")), two))
        .doesNotContain("short of a chip");
    assertThat(explain(Policy.compact(), node.withNetworkUnhealthy(chips("6")), two))
        .contains("network port");
    assertThat(explain(Policy.vendor(), node.withNetworkUnhealthy(chips("6")), two))
        .doesNotContain("network port");
    assertThat(explain(Policy.compact(), Node.of(numa, node.free()), two)).contains("NUMA");
    assertThat(explain(Policy.compact(), node, two)).doesNotContain("NUMA");
  }

  @Test
  void namesPortsThatRuleChipsOutAndClaimsNothingForACallersPolicy() {
    Node node = node("910-8", "0-3").withNetworkUnhealthy(chips("0"));

    assertThat(
            explain(
                Policy.of("mine", (any, request) -> 0),
                node,
                Request.of(2).withScope(Scope.SEVERAL_PODS)))
        .isEqualTo(
            "For 2 chips for a multi-pod job on this 910-8, they must lie in one ring; unhealthy network ports rule out [0]. The policy mine chose [1, 2] among the legal sets.");
  }

  @ParameterizedTest
  @MethodSource("io.npukit.allocator.BruteForceTest#all")
  void claimsHoldOnRandomNodes(Oracle oracle) {
    Random random = new Random(7);
    for (int round = 0; round < 200; round++) {
      Node node = oracle.randomNode(oracle.randomSubset(random), random);
      Request request = Request.of(1 + random.nextInt(random.nextBoolean() ? 2 : oracle.chipCount));
      Policy policy = random.nextBoolean() ? Policy.compact() : Policy.vendor();
      if (policy.place(node, request) instanceof Placement.Placed placed) {
        long legal =
            oracle.candidates(oracle.subset(node.free()), 0, request.count()).stream()
                .filter(oracle::isLegal)
                .count();
        String words = placed.explanation();

        assertThat(words.contains("No other legal set"))
            .as("%s: %s", node, words)
            .isEqualTo(legal == 1);
        if (words.contains("(i, i+8)")) {
          assertThat(node.machine().name()).isEqualTo("A2-16");
          assertThat(policy).isSameAs(Policy.compact());
        }
        if (words.contains("spends chips with an unhealthy")) {
          assertThat(placed.chips().intersect(node.networkUnhealthy()))
              .as("%s: %s", node, words)
              .isNotEmpty();
        }
        if (words.contains("short of a chip")) {
          assertThat(oracle.subset(placed.chips()) & node.inDamagedGroups)
              .as("%s: %s", node, words)
              .isNotZero();
        }
      }
    }
  }

  private static String explain(Policy policy, Node node, Request request) {
    return ((Placement.Placed) policy.place(node, request)).explanation();
  }
}
