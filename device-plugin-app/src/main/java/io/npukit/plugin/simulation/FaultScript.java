package io.npukit.plugin.simulation;

import io.npukit.command.files.SmallFiles;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Reads the lines {@code CHIP CODE}, {@code CHIP lost} and {@code CHIP link-down}. Pure. */
final class FaultScript {
  sealed interface Trouble {
    PhysicalId chip();
  }

  record Raised(PhysicalId chip, FaultCode code) implements Trouble {}

  record Lost(PhysicalId chip) implements Trouble {}

  record LinkDown(PhysicalId chip) implements Trouble {}

  private FaultScript() {}

  /**
   * Returns the troubles that the file lists.
   *
   * @param chips the machine's physical IDs
   * @throws IllegalArgumentException naming the first bad line
   */
  static Set<Trouble> parse(byte[] file, Set<Integer> chips) {
    Set<Trouble> troubles = new HashSet<>();
    List<String> lines = SmallFiles.text(file).replace("\uFEFF", "").lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).replaceFirst("#.*", "").replaceAll("\\h+", " ").strip();
      if (line.isEmpty()) {
        continue;
      }
      try {
        troubles.add(trouble(line.toLowerCase(Locale.ROOT).split(" ", -1), chips));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "line "
                + (i + 1)
                + " is \""
                + line.substring(0, Math.min(line.length(), 60))
                + "\"; write one of the chips "
                + new TreeSet<>(chips)
                + ", a space, and a fault code such as 80E18402, \"lost\" or \"link-down\"",
            e);
      }
    }
    return troubles;
  }

  private static Trouble trouble(String[] words, Set<Integer> chips) {
    if (words.length != 2 || !chips.contains(Integer.valueOf(words[0]))) {
      throw new IllegalArgumentException("not a chip and a trouble");
    }
    PhysicalId chip = new PhysicalId(Integer.parseInt(words[0]));
    return switch (words[1]) {
      case "lost" -> new Lost(chip);
      case "link-down" -> new LinkDown(chip);
      default -> new Raised(chip, FaultCode.parse(words[1].replaceFirst("^0x", "")));
    };
  }
}
