package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BadInputTest {
  private final Machine machine = Machine.named("910-4");

  @Test
  void anIdOutsideTheRangeIsNamed() {
    assertError(() -> ChipSet.of(256), "must be 0 to 255, got 256");
    assertError(() -> ChipSet.copyOf(List.of(-1)), "must be 0 to 255, got -1");
    assertError(() -> ChipSet.range(4, 2), "start <= end <= 256, got 4 and 2");
  }

  @Test
  void anUnknownMachineListsTheKnownOnes() {
    assertError(() -> Machine.named("950"), "Unknown machine \"950\". Use one of 910-8, 910-4,");
  }

  @Test
  void impossibleMachinesAreRefused() {
    assertError(() -> Machine.independent(ChipSet.range(0, 65)), "at most 64 chips, got 65");
    assertError(() -> Machine.atlas300I(List.of(ChipSet.range(0, 5))), "at most 4 chips");
    assertError(() -> Machine.atlas300IDuo(List.of(ChipSet.range(0, 3))), "at most 2 chips");
    assertError(
        () -> Machine.atlas300IDuo(List.of(ChipSet.of(0, 1), ChipSet.of(1, 2))),
        "[1] are on two cards");
  }

  @Test
  void theStateOfAForeignChipIsRefused() {
    Node node = Node.of(machine, machine.chips());

    assertError(
        () -> Node.of(machine, ChipSet.of(3, 4)),
        "free chips [4] are not in this 910-4, which has [0, 1, 2, 3]");
    assertError(() -> node.withUnhealthy(ChipSet.of(200)), "unhealthy chips [200]");
    assertError(() -> node.withNetworkUnhealthy(ChipSet.of(4)), "network-unhealthy chips [4]");
    assertError(() -> machine.withNumaNodes(Map.of(4, 0)), "NUMA chips [4]");
  }

  @Test
  void aRequestNeedsRoomForItsChips() {
    assertError(() -> Request.of(0), "1 chip or more, got 0");
    assertError(
        () -> Request.of(1).including(ChipSet.of(0)).including(ChipSet.of(1)),
        "1 chip cannot include all of [0, 1]");
  }

  @Test
  void aBadCountOfCardsListsTheForms() {
    for (String name : List.of("", "300I-", "300I--4", "300I-99999999999", "310P-x", "A3-8")) {
      assertError(() -> Machine.named(name), "300T-N, 300I-N, 300I-Duo-N or 310P-N");
    }
    assertError(() -> Machine.named("300I-6"), "a card has 4. Use 300I-4, 300I-8 and so on");
    assertError(() -> Machine.named("300i-duo-0"), "Use 300I-Duo-2, 300I-Duo-4");
    assertError(() -> Machine.named("310P-65"), "up to 310P-64");
    assertError(() -> Machine.named("a\nb" + "c".repeat(1000)), "\"a?b" + "c".repeat(37) + "...\"");
  }

  @Test
  void anImpossibleTopologyIsRefused() {
    assertError(() -> Machine.builder("mine").build(), "mine has no chips");
    assertError(() -> twoChips().group(ChipSet.of(1)).build(), "[1] are in two groups");
    assertError(() -> twoChips().sizesWithinGroup(3).build(), "must be 1 to 2, got [3]");
    assertError(() -> twoChips().sizesWithinGroup(0).build(), "must be 1 to 2, got [0]");
    assertError(() -> twoChips().group(ChipSet.range(2, 65)).build(), "at most 64 chips");
    assertError(
        () ->
            twoChips().group(ChipSet.of(2)).spanning(MachineBuilder.Spanning.WHOLE_GROUPS).build(),
        "must be of one size");
  }

  @Test
  void anImpossibleGangIsRefused() {
    assertError(() -> Gang.of(0, 8), "got 0 and 8");
    assertError(() -> Gang.of(2, 0), "got 2 and 0");
    assertError(() -> Gang.of(6, 16).inSuperPodBlocks(4), "Cannot cut 6 pods into blocks of 4");
    assertError(() -> Gang.of(6, 16).inSuperPodBlocks(0), "blocks of 0");
    assertError(() -> Gang.of(6, 16).withSpareNodes(-1), "0 or more, got -1");
  }

  private static MachineBuilder twoChips() {
    return Machine.builder("mine").group(ChipSet.of(0, 1));
  }

  private static void assertError(Runnable action, String message) {
    assertThatIllegalArgumentException().isThrownBy(action::run).withMessageContaining(message);
  }
}
