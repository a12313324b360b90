package io.npukit.testkit.dcmi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The hardware that a {@link SimulatedLibrary} plays. On the built-in machines card IDs are sparse
 * and logic IDs differ from physical ones, so that code which confuses them fails.
 *
 * @param chips in ascending order of physical ID
 */
public record SimulatedMachine(String name, List<SimulatedChip> chips) {
  public SimulatedMachine {
    chips = List.copyOf(chips);
  }

  /** Returns the names of the built-in machines. */
  public static List<String> names() {
    return rows().stream().map(row -> row.get(0)).distinct().toList();
  }

  /**
   * Returns a built-in machine.
   *
   * @throws IllegalArgumentException if the name is not one of {@link #names()}
   */
  public static SimulatedMachine named(String name) {
    List<List<String>> rows = rows().stream().filter(row -> row.get(0).equals(name)).toList();
    if (rows.isEmpty()) {
      throw new IllegalArgumentException(
          "Unknown machine \"" + name + "\". Choose one of: " + String.join(", ", names()));
    }
    int count = rows.stream().mapToInt(row -> numbers(row.get(7), 10).length).sum();
    List<SimulatedChip> chips = new ArrayList<>();
    int card = -1;
    for (List<String> row : rows) {
      int[] physicalIds = numbers(row.get(7), 10);
      for (int i = 0; i < physicalIds.length; i++) {
        if (i % Integer.parseInt(row.get(6)) == 0) {
          card += 3;
        }
        chips.add(
            new SimulatedChip(
                physicalIds[i],
                (chips.size() + 1) % count,
                card,
                row.get(1),
                row.get(2),
                row.get(10),
                Integer.parseInt(row.get(3), 16),
                row.get(5).equals("mcu"),
                Integer.parseInt(row.get(4), 16),
                numbers(row.get(8), 16)[i],
                numbers(row.get(9), 10)[i]));
      }
    }
    return new SimulatedMachine(name, chips);
  }

  /** Returns the physical IDs, which are how triggers name chips. */
  public List<Integer> physicalIds() {
    return chips.stream().map(SimulatedChip::physicalId).toList();
  }

  /** Returns the names of a chip's vNPU templates, smallest first; none if it cannot be split. */
  public List<String> templates(int physicalId) {
    return chips.stream()
        .filter(chip -> chip.physicalId() == physicalId)
        .flatMap(chip -> Variant.of(chip).stream())
        .flatMap(variant -> variant.templateNames().stream())
        .toList();
  }

  private static List<List<String>> rows() {
    return Resources.text("machines.txt")
        .lines()
        .filter(line -> !line.startsWith("#"))
        .map(line -> Arrays.stream(line.split("\\|", -1)).map(String::strip).toList())
        .toList();
  }

  private static int[] numbers(String words, int radix) {
    return Arrays.stream(words.split(" "))
        .filter(word -> !word.isEmpty())
        .mapToInt(word -> Integer.parseInt(word, radix))
        .toArray();
  }
}
