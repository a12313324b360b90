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
    long tied = 0;
    int bestCost = Integer.MAX_VALUE;
    for (long group : search.wiring().groups) {
      if (holds(search, group)) {
        long available = group & search.pool();
        int cost = policy.groupCost(search, this, available);
        tied = cost < bestCost ? available : cost == bestCost ? tied | available : tied;
        bestCost = Math.min(bestCost, cost);
      }
    }
    return tied == 0 ? Masks.NONE : breakTie(search, policy, policy.worthSpending(search, tied));
  }

  /** Chooses among the groups whose free chips make up {@code tied}. */
  private static long breakTie(Search search, RulePolicy policy, long tied) {
    long required = search.required();
    if (search.count() == 1) {
      return policy.addChips(search, required, tied & ~required, search.missing(required));
    }
    long best = Masks.NONE;
    long bestCost = Long.MAX_VALUE;
    for (long group : search.wiring().groups) {
      long available = group & tied;
      if (available == 0) {
        continue;
      }
      long set = policy.addChips(search, required, available & ~required, search.missing(required));
      long cost = available == tied ? 0 : policy.tieCost(search, set);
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
