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

  private static void assertError(Runnable action, String message) {
    assertThatIllegalArgumentException().isThrownBy(action::run).withMessageContaining(message);
  }
}
