package io.npukit.allocator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DiagramTest {
  @Test
  void drawsRingsSideBySideWithALabelUnderEachChip() {
    assertThat(Diagram.draw(Machine.named("910-8"), id -> id < 2 ? "pod-a" : "free"))
        .isEqualTo(
            """
            910-8: HCCS within a ring, PCIe between rings
            ┌─ ring 0 ───────────────────┐  ┌─ ring 1 ───────────────────┐
            │  [0]────[1]────[2]────[3]  │  │  [4]────[5]────[6]────[7]  │
            │ pod-a  pod-a  free   free  │  │ free   free   free   free  │
            └────────────────────────────┘  └────────────────────────────┘
            """);
  }

  static Stream<Machine> machines() {
    return Stream.of(
            Machine.names().stream().map(Machine::named),
            Oracle.irregular().map(oracle -> oracle.machine),
            MachineTest.largest())
        .flatMap(machines -> machines);
  }

  @ParameterizedTest
  @MethodSource("machines")
  void showsEveryChipWithinAHundredColumns(Machine machine) {
    for (String label : List.of("", "unhealthy", "a-label-that-is-far-too-long")) {
      String drawing = Diagram.drawAscii(machine, id -> label);

      assertThat(drawing.lines()).allSatisfy(line -> assertThat(line).matches("[ -~]{0,100}"));
      machine.chips().forEach(id -> assertThat(drawing).containsOnlyOnce("[" + id + "]"));
    }
  }

  @Test
  void labelsCannotMoveTheCursorOrTheBorders() {
    assertThat(Diagram.drawAscii(Machine.named("300T-2"), id -> id == 0 ? "a\n\033[2J" : "训练任务一二三"))
        .contains("|   a??[2J   |  | 训练任务一 |");
  }
}
