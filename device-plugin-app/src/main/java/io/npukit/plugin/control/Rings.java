package io.npukit.plugin.control;

import io.npukit.allocator.Diagram;
import io.npukit.allocator.Machine;
import io.npukit.command.control.Status;
import java.util.List;
import java.util.function.IntFunction;

/** Draws the machine with a word under each chip; capitals mark what needs a look. Pure. */
final class Rings {
  private Rings() {}

  static String draw(Machine machine, List<Status.Chip> chips, boolean unicode) {
    IntFunction<String> label =
        id -> chips.stream().filter(it -> it.id() == id).map(Rings::label).findFirst().orElse("");
    return unicode ? Diagram.draw(machine, label) : Diagram.drawAscii(machine, label);
  }

  private static String label(Status.Chip chip) {
    if (chip.reset().equals("running")) {
      return "RESET";
    }
    return switch (chip.availability()) {
      case "draining" -> "DRAIN";
      case "withdrawn" -> "OUT";
      case "unlisted" -> "hidden";
      default -> !chip.vnpus().isEmpty() ? "split" : chip.inUse() ? "used" : "free";
    };
  }
}
