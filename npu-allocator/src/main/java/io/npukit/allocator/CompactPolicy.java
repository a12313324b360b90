package io.npukit.allocator;

/** See {@link Policy#compact}. */
final class CompactPolicy extends RulePolicy {
  static final CompactPolicy INSTANCE = new CompactPolicy();

  /** Holds a count of chips, 0 to 64, as one field of a cost. */
  private static final int COUNT_BITS = 7;

  private CompactPolicy() {}

  /** Takes chips that break no free pair first, and within each kind those with a favoured port. */
  @Override
  long addChips(Search search, long chosen, long from, int count) {
    int size = Long.bitCount(chosen) + count;
    long paired = Masks.whole(search.wiring().pairs, search.pool());
    long favoured = search.favouredPorts();
    long set = Numa.fill(search, chosen, from & ~paired & favoured, size);
    set = Numa.fill(search, set, from & ~paired & ~favoured, size);
    set = Numa.fill(search, set, from & paired & favoured, size);
    return Numa.fill(search, set, from & paired & ~favoured, size);
  }

  /** Takes the units with the most favoured ports first. Each unit's lowest chip stands for it. */
  @Override
  long addUnits(Search search, long chosen, long[] units, long from, int count) {
    if (count == 0) {
      return chosen;
    }
    int size = Long.bitCount(chosen) + count;
    long favoured = search.favouredPorts() & from;
    long set = chosen;
    for (int ports = Math.min(Long.bitCount(units[0]), Long.bitCount(favoured));
        ports >= 0;
        ports--) {
      long leaders = 0;
      for (long unit : units) {
        if (Masks.within(unit, from) && Long.bitCount(unit & favoured) == ports) {
          leaders |= Long.lowestOneBit(unit);
        }
      }
      set = Numa.fill(search, set, leaders, size);
    }
    return chosen | Masks.touched(units, set & from);
  }

  /**
   * Decides what to leave rather than what to take: the groups with the most free chips, and then
   * the remainder in the tightest group that holds it.
   */
  @Override
  long fillAcrossGroups(Search search, long chosen, long from) {
    long set = chosen | from;
    while (search.missing(set) < 0) {
      int surplus = -search.missing(set);
      long best = set;
      long bestCost = Long.MAX_VALUE;
      for (long group : search.wiring().groups) {
        long available = group & from & set;
        if (available == 0) {
          continue;
        }
        int free = Long.bitCount(available);
        int left = Math.min(free, surplus);
        long smaller = addChips(search, set & ~available, available, free - left);
        long cost = cost(((Long.SIZE - left) << COUNT_BITS) | free, tieCost(search, smaller));
        // On a tie, leave the highest group.
        if (cost <= bestCost) {
          best = smaller;
          bestCost = cost;
        }
      }
      set = best;
    }
    return set;
  }

  /** Spares a wholly free group, then the largest slot made of pairs, then goes by fit. */
  @Override
  int groupCost(Search search, OneGroup rule, long available, long set) {
    Wiring wiring = search.wiring();
    int paired = Long.bitCount(Masks.whole(wiring.pairs, search.pool() & ~set));
    // Pairs are a slot only for a job that no single group could hold.
    int pairSlot = paired > wiring.largestGroup ? paired : 0;
    int cost = Long.bitCount(available) == wiring.largestGroup ? 1 : 0;
    cost = (cost << COUNT_BITS) | (Long.SIZE - pairSlot);
    return (cost << COUNT_BITS) | rule.compactFit().cost(Long.bitCount(available & ~set));
  }

  @Override
  long tieCost(Search search, long set) {
    Node node = search.node();
    long cost = Long.bitCount(set & ~node.inDamagedGroups);
    cost = (cost << COUNT_BITS) | Long.bitCount(set & ~search.favouredPorts());
    return (cost << Numa.COST_BITS) | Numa.cost(search, set);
  }

  @Override
  int score(Search search, Rule rule, int spare) {
    return CompactScore.of(search, rule, spare);
  }
}
