package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The Node labels that hold back healed chips when {@code -autoStowing} is off. An administrator
 * releases the chips by deleting the label. A renamed type keeps the standard keys.
 */
public final class RecoverLabels {
  private static final Pattern DOT = Pattern.compile("\\.");
  private static final Source SOURCE =
      new Source(
          "the recover label",
          Source.ANNOTATION_LIMIT,
          "Join physical IDs with dots, as in 0.3, or delete the label to release its chips.");

  private RecoverLabels() {}

  /** Returns the key of the label for chips that are healthy again. */
  public static String chips(DeviceType type) {
    return type.standard().resource() + "-Recover";
  }

  /** Returns the key of the label for chips whose network port is healthy again. */
  public static String network(DeviceType type) {
    return type.standard().resource() + "-NetworkRecover";
  }

  /**
   * Returns the IDs in ascending order, joined by dots. Kubernetes limits a label to 63 characters,
   * which is enough for the IDs 0 to 23.
   */
  public static String join(ChipSet chips) {
    return chips.toList().stream().map(String::valueOf).collect(Collectors.joining("."));
  }

  /**
   * Reads IDs in any order; empty text is the empty set, and repeats count once.
   *
   * @throws FormatException if a part is no physical ID
   */
  public static ChipSet parse(String label) throws FormatException {
    SOURCE.checkSize(label);
    ChipSet chips = ChipSet.of();
    if (!label.isBlank()) {
      for (String part : DOT.split(label.strip(), -1)) {
        int id = (int) Decimals.parse(SOURCE, "an ID", part, 0, Decimals.MAX_CHIP_ID);
        chips = chips.union(ChipSet.of(id));
      }
    }
    return chips;
  }
}
