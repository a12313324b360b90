package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ClosestSetTest {
  @Test
  void anIllegalSizeStaysInTheTightestRing() {
    assertThat(closest("910-8", 3, 0, 1, 2, 3, 5, 6, 7)).containsExactly(5, 6, 7);
  }

  @Test
  void whatIsLeftStaysTogether() {
    assertThat(closest("910-8", 4, 0, 1, 2, 4, 5, 6)).containsExactly(0, 1, 2, 4);
  }

  @Test
  void theEmptiestCardIsSpared() {
    assertThat(closest("300I-16", 4, 0, 1, 2, 4, 5, 8, 9, 12)).containsExactly(4, 5, 8, 9);
  }

  @Test
  void anOddSizeOnA3TakesAModuleAndALoneDie() {
    assertThat(closest("A3-16", 3, 0, 1, 2, 3, 6)).containsExactly(0, 1, 6);
  }

  @Test
  void aSetAcrossBox16RingsIsMadeOfPairs() {
    assertThat(closest("A2-16", 4, 0, 1, 2, 9, 10, 11)).containsExactly(1, 2, 9, 10);
  }

  @Test
  void thereIsNoneWithoutTheChips() {
    Node node = Node.of(Machine.named("910-8"), ChipSet.of(0, 4));

    assertThat(node.closestSet(Request.of(3))).isEmpty();
    assertThat(node.closestSet(Request.of(1).including(ChipSet.of(8)))).isEmpty();
  }

  private static ChipSet closest(String machine, int count, int... free) {
    return Node.of(Machine.named(machine), ChipSet.of(free))
        .closestSet(Request.of(count))
        .orElseThrow();
  }
}
