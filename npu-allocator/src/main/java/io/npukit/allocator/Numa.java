package io.npukit.allocator;

/** Keeps a set close to few CPUs, among chips that are otherwise equal. */
final class Numa {
  static final int COST_BITS = 27;

  private Numa() {}

  /**
   * Adds chips of {@code from} to {@code chosen} until it has {@code size} or they run out, and
   * touches as few further NUMA nodes as it can.
   */
  static long fill(Search search, long chosen, long from, int size) {
    int missing = size - Long.bitCount(chosen);
    long[] nodes = search.node().machine().numaNodes;
    if (nodes.length == 1 || missing == 0 || Long.bitCount(from) <= missing) {
      return chosen | Masks.lowest(from, missing);
    }
    long set = chosen | Masks.lowest(from & Masks.touched(nodes, chosen), missing);
    while (Long.bitCount(set) < size) {
      missing = size - Long.bitCount(set);
      set |= Masks.lowest(nextNode(search, from & ~set, missing), missing);
    }
    return set;
  }

  /** Returns the chips in the busiest node that has enough, or else in the one that has most. */
  private static long nextNode(Search search, long from, int missing) {
    long[] nodes = search.node().machine().numaNodes;
    int best = Integer.MAX_VALUE;
    for (int index = 0; index < nodes.length; index++) {
      int shortfall = Math.max(0, missing - Long.bitCount(nodes[index] & from));
      int cost = (shortfall << 7) | Long.bitCount(nodes[index] & search.pool());
      best = Math.min(best, cost * Long.SIZE + index);
    }
    return nodes[best % Long.SIZE] & from;
  }

  /**
   * Returns a cost of {@link #COST_BITS} bits: the nodes spanned, then how evenly the set is spread
   * over them, then the free chips that they have.
   */
  static long cost(Search search, long set) {
    long spanned = 0;
    long evenness = Long.SIZE * Long.SIZE;
    long free = 0;
    for (long node : search.node().machine().numaNodes) {
      long share = Long.bitCount(node & set);
      // Arithmetic in place of a branch that the processor could not predict.
      long touched = -share >>> (Long.SIZE - 1);
      spanned += touched;
      evenness -= share * share;
      free += touched * Long.bitCount(node & search.pool());
    }
    return (spanned << 20) | (evenness << 7) | free;
  }
}
