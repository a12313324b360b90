package io.npukit.testkit.dcmi;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A line of {@code variants.txt}: a chip's size and its vNPU templates.
 *
 * @param templates each as {@code name=amounts}, smallest first
 */
record Variant(String size, List<String> templates) {
  /** Returns empty for a chip that can have no vNPUs. */
  static Optional<Variant> of(SimulatedChip chip) {
    return Resources.text("variants.txt")
        .lines()
        .map(line -> line.split(" \\| ", -1))
        .filter(row -> row[0].equals(chip.family()) && chip.name().matches(row[1]))
        .findFirst()
        .map(row -> new Variant(row[2], List.of(row[3].split(" "))));
  }

  List<String> templateNames() {
    return templates.stream().map(text -> text.substring(0, text.indexOf('='))).toList();
  }

  List<String> commands(int chip) {
    List<String> commands = new ArrayList<>();
    commands.add("size " + chip + " " + size.replace('/', ' '));
    templates.forEach(
        text -> commands.add("template " + chip + " " + text.replaceAll("[=/]", " ")));
    return commands;
  }
}
