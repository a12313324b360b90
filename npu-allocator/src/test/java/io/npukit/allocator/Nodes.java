package io.npukit.allocator;

/** Nodes for tests, written as text. */
final class Nodes {
  private Nodes() {}

  /** Returns a node with the free chips that a text such as "0-3 8" lists. */
  static Node node(String machine, String free) {
    return Node.of(Machine.named(machine), chips(free));
  }

  static ChipSet chips(String text) {
    ChipSet chips = ChipSet.of();
    for (String part : text.split(" ", -1)) {
      String[] ends = part.split("-", -1);
      chips =
          chips.union(
              ChipSet.range(
                  Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1));
    }
    return chips;
  }
}
