package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.npukit.allocator.Placement.Reason;
import io.npukit.allocator.Placement.Refused;
import java.util.List;
import org.junit.jupiter.api.Test;

class RefusalTest {
  @Test
  void fourDiesAreRefusedWhenOnlyOneModuleIsWhole() {
    assertRefused(
        node("A3-16", 0, 1, 2, 4),
        Request.of(4),
        Reason.NO_LEGAL_SET,
        "Cannot place 4 chips on this A3-16: they must form 2 whole modules, and the free chips by module are [0, 1] [2] [4]. A request for 1 or 2 would fit now.");
  }

  @Test
  void twoLoneDiesAreRefusedThoughTheCountMatches() {
    assertRefused(
        node("A3-16", 2, 4),
        Request.of(2),
        Reason.NO_LEGAL_SET,
        "Cannot place 2 chips on this A3-16: they must form 1 whole module, and the free chips by module are [2] [4]. A request for 1 would fit now.");
  }

  @Test
  void anIllegalSizeListsTheLegalOnes() {
    assertRefused(
        node("A2-16", 0, 1, 2),
        Request.of(9),
        Reason.ILLEGAL_SIZE,
        "Cannot place 9 chips on this A2-16: a pod may have 1 to 8, 10, 12, 14 or 16. A request for 1 to 3 would fit now.");
    assertRefused(
        node("910-4"),
        Request.of(Integer.MAX_VALUE),
        Reason.ILLEGAL_SIZE,
        "Cannot place 2147483647 chips on this 910-4: a pod may have 1, 2 or 4. No request would fit now.");
  }

  @Test
  void unhealthyChipsAreNotFree() {
    assertRefused(
        node("910-4", 0, 1, 2, 3).withUnhealthy(ChipSet.of(2)),
        Request.of(4),
        Reason.TOO_FEW_FREE,
        "Cannot place 4 chips on this 910-4: it has only 3 free, [0, 1, 3]. A request for 1 or 2 would fit now.");
  }

  @Test
  void mustIncludeChipsOfTwoRingsFitOnlyTheWholeNode() {
    assertRefused(
        node("910-8", 1, 2, 3, 5, 6, 7),
        Request.of(4).including(ChipSet.of(0, 4)),
        Reason.NO_LEGAL_SET,
        "Cannot place 4 chips including [0, 4] on this 910-8: they must lie in one ring, and the free or included chips by ring are [0, 1, 2, 3] [4, 5, 6, 7]. A request for 8 including [0, 4] would fit now.");
  }

  @Test
  void aMustIncludeChipThatTheMachineLacksIsNamed() {
    assertRefused(
        node("300T-2", 0, 1),
        Request.of(1).including(ChipSet.of(9)),
        Reason.UNKNOWN_CHIP,
        "Cannot place 1 chip including [9] on this 300T-2: it has the chips [0, 1] and lacks [9]. No request including [9] would fit now.");
  }

  @Test
  void aMachineThatLostEveryChipRefusesEverything() {
    assertRefused(
        Node.of(Machine.atlas300I(List.of(ChipSet.of())), ChipSet.of()),
        Request.of(1),
        Reason.ILLEGAL_SIZE,
        "Cannot place 1 chip on this 300I-0: it has no chips. No request would fit now.");
  }

  @Test
  void theFinalCheckStopsASetOfTheWrongSizeOrChips() {
    Search search = Search.of(node("910-8", 0, 1, 2), Request.of(2).including(ChipSet.of(0)));

    assertThat(search.checked(0b11)).isEqualTo(0b11);
    for (long wrong : new long[] {0b1, 0b111, 0b110, 0b1001}) {
      assertThatIllegalStateException().isThrownBy(() -> search.checked(wrong));
    }
  }

  @Test
  void aMultiPodRefusalNamesTheBadPortsAndGivesTheSizesThatFit() {
    Node node = node("910-4", 0, 1, 2, 3).withNetworkUnhealthy(ChipSet.of(2));
    Request request = Request.of(4).withScope(Request.Scope.SEVERAL_PODS);

    assertRefused(
        node,
        request,
        Reason.TOO_FEW_FREE,
        "Cannot place 4 chips for a multi-pod job on this 910-4: it has only 3 free, [0, 1, 3], not counting [2] with an unhealthy network port. A request for 1 or 2 would fit now.");
    assertThat(((Refused) Policy.compact().place(node, request)).fittingSizes())
        .containsExactly(1, 2);
  }

  private static Node node(String machine, int... free) {
    return Node.of(Machine.named(machine), ChipSet.of(free));
  }

  private static void assertRefused(Node node, Request request, Reason reason, String message) {
    for (Policy policy : List.of(Policy.vendor(), Policy.compact())) {
      assertThat(policy.place(node, request))
          .isInstanceOfSatisfying(
              Refused.class,
              refused -> {
                assertThat(refused.reason()).isEqualTo(reason);
                assertThat(refused.message()).isEqualTo(message);
              });
    }
  }
}
