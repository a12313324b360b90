package io.npukit.allocator;

/** Scores a node for {@link Policy#compact}. */
final class CompactScore {
  private CompactScore() {}

  static int of(Search search, Rule rule, int spare) {
    Node node = search.node();
    int free = Long.bitCount(search.pool());
    int cost = search.pool() == search.wiring().numbering.all() && free > search.count() ? 1 : 0;
    cost = (cost << 1) | (node.healthyCount() == node.machine().chips().size() ? 1 : 0);
    cost = (cost << 7) | spare;
    return Integer.MAX_VALUE - ((cost << 7) | free);
  }
}
