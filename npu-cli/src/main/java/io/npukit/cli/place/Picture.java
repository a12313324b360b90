package io.npukit.cli.place;

import static java.util.stream.Collectors.joining;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Diagram;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import java.util.function.IntFunction;

/** A placement for people: the machine with the choice marked, and the reason. Pure. */
final class Picture {
  private static final int COLUMNS = 100;

  private Picture() {}

  static String of(Node node, Placement placement, boolean unicode) {
    if (placement instanceof Placement.Placed placed) {
      String chips = placed.chips().toList().stream().map(String::valueOf).collect(joining(","));
      return draw(node, placed.chips(), unicode)
          + "\nChips: "
          + chips
          + "\n"
          + wrap(placed.explanation());
    }
    return draw(node, ChipSet.of(), unicode)
        + "\nRefused.\n"
        + wrap(((Placement.Refused) placement).message());
  }

  private static String draw(Node node, ChipSet chosen, boolean unicode) {
    IntFunction<String> label =
        chip -> chosen.contains(chip) ? "CHOSEN" : node.free().contains(chip) ? "free" : "used";
    return unicode ? Diagram.draw(node.machine(), label) : Diagram.drawAscii(node.machine(), label);
  }

  /** Breaks at spaces, but not inside a list of chips. */
  private static String wrap(String text) {
    return text.replaceAll("(.{1," + COLUMNS + "})(?<![0-9],)(?: |$)", "$1\n");
  }
}
