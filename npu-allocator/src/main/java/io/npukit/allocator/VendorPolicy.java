package io.npukit.allocator;

/** See {@link Policy#vendor}. */
final class VendorPolicy extends RulePolicy {
  static final VendorPolicy INSTANCE = new VendorPolicy();

  private VendorPolicy() {}

  @Override
  long addChips(Search search, long chosen, long from, int count) {
    return chosen | Masks.lowest(from, count);
  }

  @Override
  long addUnits(Search search, long chosen, long[] units, long from, int count) {
    long set = chosen;
    int missing = count;
    for (long unit : units) {
      if (missing > 0 && Masks.within(unit, from)) {
        set |= unit;
        missing--;
      }
    }
    return set;
  }

  /** Empties one group after another, those with the fewest free chips first. */
  @Override
  long fillAcrossGroups(Search search, long chosen, long from) {
    long set = chosen;
    for (int free = 1; free <= search.wiring().largestGroup; free++) {
      for (long group : search.wiring().groups) {
        if (Long.bitCount(group & from) == free) {
          set |= Masks.lowest(group & from, search.missing(set));
        }
      }
    }
    return set;
  }

  @Override
  int groupCost(Search search, OneGroup rule, long available) {
    return rule.vendorFit().cost(-search.missing(available));
  }

  @Override
  long worthSpending(Search search, long chips) {
    return chips;
  }

  @Override
  long tieCost(Search search, long set) {
    return 0;
  }

  @Override
  int score(Search search, Rule rule, int spare) {
    return VendorScore.of(search, rule, spare);
  }
}
