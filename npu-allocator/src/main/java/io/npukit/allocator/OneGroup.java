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
      if (Long.bitCount(available) < search.count() || !Masks.within(required, group)) {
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
  public String describe(Wiring wiring, int count) {
    return "they must lie in one " + wiring.product.groupNoun;
  }
}
