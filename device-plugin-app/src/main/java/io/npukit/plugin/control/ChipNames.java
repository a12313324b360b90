package io.npukit.plugin.control;

import static java.util.stream.Collectors.joining;

import io.npukit.command.control.RefusedException;
import io.npukit.command.flags.UserText;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSnapshot;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the chips that an admin means by {@code 3} or {@code Ascend910-3}. Pure. */
final class ChipNames {
  private ChipNames() {}

  /**
   * Returns the chips in order.
   *
   * @param separated can be named even while the driver does not list them
   * @throws RefusedException if any word names no chip
   */
  static Set<PhysicalId> resolve(List<String> words, NodeSnapshot node, Set<PhysicalId> separated)
      throws RefusedException {
    Set<PhysicalId> known = new TreeSet<>(separated);
    node.chips().forEach(chip -> known.add(chip.id()));
    Set<PhysicalId> named = new TreeSet<>();
    for (String word : words) {
      named.add(
          known.stream()
              .filter(chip -> names(word, chip, node))
              .findFirst()
              .orElseThrow(() -> unknown(word, known, node)));
    }
    return named;
  }

  /** Until the product is known, any family's name will do. */
  private static boolean names(String word, PhysicalId chip, NodeSnapshot node) {
    return word.equals(String.valueOf(chip.value()))
        || (node.product().isPresent()
            ? word.equalsIgnoreCase(node.nameOf(chip))
            : word.matches("(?i)Ascend\\w+-" + chip.value()));
  }

  private static RefusedException unknown(String word, Set<PhysicalId> known, NodeSnapshot node) {
    String remedy =
        node.chips().isEmpty()
            ? "It knows no chips now. " + node.driver().detail()
            : "It has "
                + known.stream().map(chip -> String.valueOf(chip.value())).collect(joining(", "))
                + "; give the number, or a name such as "
                + node.nameOf(known.iterator().next())
                + ".";
    return new RefusedException(
        "The plugin has no chip " + UserText.show(word) + ", and changed nothing. " + remedy);
  }
}
