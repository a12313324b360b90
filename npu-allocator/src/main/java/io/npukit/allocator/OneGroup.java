package io.npukit.allocator;

/**
 * The set lies in one ring, module or card.
 *
 * @param vendorFit the order in which the vendor tries groups
 * @param compactFit the order that loses the fewest slots, counting the largest legal size first
 */
record OneGroup(Fit vendorFit, Fit compactFit) implements Rule {
  @Override
  public boolean allows(Wiring wiring, long set) {
    for (long group : wiring.groups) {
      if (Masks.within(set, group)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    long required = search.required();
    long best = Masks.NONE;
    long bestCost = Long.MAX_VALUE;
    for (long group : search.wiring().groups) {
      long available = group & search.pool();
      if (!holds(search, group)) {
        continue;
      }
      long set = policy.addChips(search, required, available & ~required, search.missing(required));
      long cost =
          RulePolicy.cost(
              policy.groupCost(search, this, available, set), policy.tieCost(search, set));
      if (cost < bestCost) {
        best = set;
        bestCost = cost;
      }
    }
    return best;
  }

  @Override
  public int spare(Search search) {
    // As unsigned numbers, the negative remainders of groups without room are the largest.
    long tightest = Integer.toUnsignedLong(NO_FIT);
    for (long group : search.wiring().groups) {
      if (Masks.within(search.required(), group)) {
        tightest =
            Math.min(tightest, Integer.toUnsignedLong(-search.missing(group & search.pool())));
      }
    }
    return (int) tightest;
  }

  /** Returns whether the group has a legal set. */
  static boolean holds(Search search, long group) {
    return search.missing(group & search.pool()) <= 0 && Masks.within(search.required(), group);
  }

  @Override
  public int room(Wiring wiring, long pool, int count) {
    int room = 0;
    for (long group : wiring.groups) {
      room += Long.bitCount(group & pool) / count;
    }
    return room;
  }

  @Override
  public String describe(Wiring wiring, int count) {
    return "they must lie in one " + wiring.product.groupNoun;
  }
}
