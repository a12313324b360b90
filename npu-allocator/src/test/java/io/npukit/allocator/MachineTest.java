package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Placement.Placed;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MachineTest {
  @Test
  void namedMachinesKnowTheirNamesInAnyLetterCase() {
    assertThat(Machine.names())
        .hasSize(8)
        .allSatisfy(name -> assertThat(Machine.named(name).name()).isEqualTo(name));
    assertThat(Machine.named(" 300i-duo-8\r\n")).isEqualTo(Machine.named("300I-Duo-8"));
  }

  @Test
  void cardsComeInAnyCount() {
    assertThat(Machine.named("300i-32").groups()).hasSize(8).endsWith(ChipSet.range(28, 32));
    assertThat(Machine.named("300I-DUO-4").groups())
        .containsExactly(ChipSet.of(0, 1), ChipSet.of(2, 3));
    assertThat(Machine.named("300t-8")).isEqualTo(Machine.trainingCards(ChipSet.range(0, 8)));
    assertThat(Machine.named("310p-64").name()).isEqualTo("310P-64");
  }

  @Test
  void aBuiltMachineIsAValueWithItsOwnNameAndRules() {
    MachineBuilder builder =
        Machine.builder("boards").group(ChipSet.of(3, 4)).group(ChipSet.of(0, 1, 2));
    Machine machine = builder.build();

    assertThat(builder.build()).isEqualTo(machine).hasSameHashCodeAs(machine);
    assertThat(builder.sizesWithinGroup(1).build()).isNotEqualTo(machine);
    assertThat(machine.isLegal(ChipSet.of(0, 2))).isTrue();
    assertThat(machine.isLegal(machine.chips())).isFalse();
    assertThat(Diagram.drawAscii(machine, id -> "")).startsWith("boards: ").contains("[4]");
  }

  @Test
  void ringsFollowPhysicalIdsAndNotPositions() {
    assertThat(Machine.ascend910(ChipSet.of(0, 1, 3, 4)).groups())
        .containsExactly(ChipSet.of(0, 1, 3), ChipSet.of(4));
  }

  @Test
  void cardsFollowTheDriverAndNotTheIds() {
    Machine machine =
        Machine.atlas300IDuo(List.of(ChipSet.of(3, 4), ChipSet.of(), ChipSet.of(1, 2)));

    assertThat(machine.groups()).containsExactly(ChipSet.of(1, 2), ChipSet.of(3, 4));
    assertThat(machine.isLegal(ChipSet.of(2, 3))).isFalse();
  }

  @Test
  void aSetWithAForeignChipIsIllegal() {
    assertThat(Machine.named("A2-8").isLegal(ChipSet.of(0, 8))).isFalse();
  }

  @Test
  void machinesAndNodesAreValues() {
    Machine machine = Machine.named("910-4");
    Node node = Node.of(machine, ChipSet.of(0, 1));

    assertThat(Machine.ascend910(ChipSet.range(0, 4)))
        .isEqualTo(machine)
        .hasSameHashCodeAs(machine);
    assertThat(machine.withNumaNodes(Map.of(0, -1))).isEqualTo(machine);
    assertThat(machine.withNumaNodes(Map.of(0, 1))).isNotEqualTo(machine);
    assertThat(Machine.a2(machine.chips())).isNotEqualTo(machine);
    assertThat(node.withUnhealthy(ChipSet.of(0)).free()).containsExactly(1);
    assertThat(node.withUnhealthy(ChipSet.of(0)).withUnhealthy(ChipSet.of()))
        .isEqualTo(node)
        .hasSameHashCodeAs(node);
  }

  static Stream<Machine> largest() {
    return Stream.of(ChipSet.range(0, 64), ChipSet.range(192, 256))
        .flatMap(
            chips ->
                Stream.of(
                    Machine.independent(chips),
                    Machine.a2(chips),
                    Machine.a3(chips),
                    Machine.atlas300I(Machine.ascend910(chips).groups()),
                    Machine.atlas300IDuo(Machine.a3(chips).groups())));
  }

  @ParameterizedTest
  @MethodSource("largest")
  void allOfSixtyFourChipsCanBePlaced(Machine machine) {
    Node node = Node.of(machine, machine.chips());
    for (int size = 1; size <= 64; size++) {
      ChipSet set = node.closestSet(Request.of(size)).orElseThrow();

      assertThat(set).hasSize(size).isSubsetOf(machine.chips());
      assertThat(Policy.vendor().place(node, Request.of(size)) instanceof Placed)
          .isEqualTo(machine.isLegal(set));
    }
    assertThat(machine.isLegal(machine.chips())).isTrue();
  }
}
