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
    if (Long.bitCount(from) == count) {
      return chosen | from;
    }
    int size = Long.bitCount(chosen) + count;
    long paired = from & Masks.whole(search.wiring().pairs, search.pool());
    long favoured = from & search.favouredPorts();
    if (favoured == 0 && (paired == 0 || paired == from)) {
      return Numa.fill(search, chosen, from, size);
    }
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
    if (Long.bitCount(from) == count * Long.bitCount(units[0])) {
      return chosen | from;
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
      set = leaveOneGroup(search, set, from & set, -search.missing(set));
    }
    return set;
  }

  /** Returns the set without up to {@code surplus} chips of {@code optional}, all of one group. */
  private long leaveOneGroup(Search search, long set, long optional, int surplus) {
    long[] groups = search.wiring().groups;
    int most = 0;
    int tightest = Integer.MAX_VALUE;
    for (long group : groups) {
      int free = Long.bitCount(group & optional);
      most = Math.max(most, free);
      tightest = Math.min(tightest, free < surplus ? Integer.MAX_VALUE : free);
    }
    int wanted = Math.min(most, tightest);
    long tied = 0;
    for (long group : groups) {
      tied |= Long.bitCount(group & optional) == wanted ? group & optional : 0;
    }
    long best = set;
    long bestCost = Long.MAX_VALUE;
    for (long group : groups) {
      long available = group & tied;
      if (available == 0) {
        continue;
      }
      long smaller = set & ~available;
      if (wanted > surplus) {
        smaller = addChips(search, smaller, available, wanted - surplus);
      }
      long cost = available == tied ? 0 : tieCost(search, smaller);
      // On a tie, leave the highest group.
      if (cost <= bestCost) {
        best = smaller;
        bestCost = cost;
      }
    }
    return best;
  }

  /** Spares a wholly free group, then the largest slot made of pairs, then goes by fit. */
  @Override
  int groupCost(Search search, OneGroup rule, long available) {
    Wiring wiring = search.wiring();
    int cost = Long.bitCount(available) == wiring.largestGroup ? 1 : 0;
    int pairSlot = wiring.pairs.length == 0 ? 0 : pairSlotLeft(search, available);
    cost = (cost << COUNT_BITS) | (Long.SIZE - pairSlot);
    return (cost << COUNT_BITS) | rule.compactFit().cost(-search.missing(available));
  }

  /** Pairs are a slot only for a job that no single group could hold. */
  private static int pairSlotLeft(Search search, long available) {
    long paired = Masks.whole(search.wiring().pairs, search.pool());
    int broken =
        Math.max(Long.bitCount(search.required() & paired), search.missing(available & ~paired));
    int left = Long.bitCount(paired) - 2 * broken;
    return left > search.wiring().largestGroup ? left : 0;
  }

  @Override
  long worthSpending(Search search, long chips) {
    long damaged = chips & search.node().inDamagedGroups;
    return damaged == 0 ? chips : damaged;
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
