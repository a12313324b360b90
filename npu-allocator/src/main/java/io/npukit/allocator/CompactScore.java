package io.npukit.allocator;

/**
 * Scores a node for {@link Policy#compact}. Every term counts chips, so that different machines
 * compare.
 */
final class CompactScore {
  /** Holds a count of chips, 0 to 64, as one field of a cost. */
  private static final int COUNT_BITS = 7;

  /**
   * A healthy node counts as this many half chips looser than it is. Always taking the damaged node
   * would cost more than it saves, because that node can still take jobs of all but its full size.
   */
  private static final int HEALTHY_HALF_CHIPS = 3;

  private CompactScore() {}

  static int of(Search search, Rule rule, int spare) {
    Node node = search.node();
    long pool = search.pool();
    long badPorts = node.networkUnhealthy & pool;
    boolean usesPorts = node.usesPorts(search.request().scope());
    boolean healthy = node.inDamagedGroups == 0;
    int cost = usesPorts && search.missing(pool & ~badPorts) > 0 ? 1 : 0;
    cost = (cost << COUNT_BITS) | brokenSlot(search, rule, spare, healthy);
    cost = (cost << (COUNT_BITS + 1)) | (2 * spare + (healthy ? HEALTHY_HALF_CHIPS : 0));
    cost = (cost << 1) | ((badPorts != 0) == usesPorts ? 1 : 0);
    cost = (cost << COUNT_BITS) | Long.bitCount(pool);
    cost = (cost << COUNT_BITS) | Long.bitCount(Masks.whole(search.wiring().pairs, pool));
    return Integer.MAX_VALUE - cost;
  }

  /**
   * Returns the size of the idle node, or else whole group, that the pod would use only part of.
   */
  private static int brokenSlot(Search search, Rule rule, int spare, boolean healthy) {
    Wiring wiring = search.wiring();
    long all = wiring.numbering.all();
    if (healthy && search.pool() == all) {
      return search.missing(all) == 0 ? 0 : Long.bitCount(all);
    }
    boolean breaksGroup =
        rule instanceof OneGroup && spare > 0 && spare + search.count() == wiring.largestGroup;
    boolean splitsCard =
        rule instanceof WholeCards cards
            && search.count() % 2 == 1
            && (cards.halves(search.pool()) | (search.pool() & wiring.inShortGroups)) == 0;
    return breaksGroup || splitsCard ? wiring.largestGroup : 0;
  }
}
