package io.npukit.allocator;

/** Finds the least bad set when no legal one is free. See {@link Node#closestSet}. */
final class ClosestSet {
  private ClosestSet() {}

  static long find(Search search) {
    long region = fewestGroups(search);
    long set = withPairs(search, region);
    return CompactPolicy.INSTANCE.fillAcrossGroups(search, set, region & ~set);
  }

  /** Returns the free chips of as few groups as can hold the request, sparing the emptiest. */
  private static long fewestGroups(Search search) {
    long[] groups = search.wiring().groups;
    long forced = Masks.touched(groups, search.required()) & search.pool();
    long region = search.pool();
    int fewest = groupsNeeded(search, forced, region);
    for (long undecided = region & ~forced; undecided != 0; ) {
      long group = mostWorthSparing(search, region, undecided);
      undecided &= ~group;
      if (groupsNeeded(search, forced, region & ~group) == fewest) {
        region &= ~group;
      }
    }
    return region;
  }

  /** Returns how many groups of the region must join {@code forced} to hold the request. */
  private static int groupsNeeded(Search search, long forced, long region) {
    if (search.missing(region) > 0) {
      return Integer.MAX_VALUE;
    }
    int needed = 0;
    for (long set = forced; search.missing(set) > 0; needed++) {
      set |= mostWorthSparing(search, region, region & ~set);
    }
    return needed;
  }

  /** Returns the share of {@code among} that lies in the group which has most of it. */
  private static long mostWorthSparing(Search search, long region, long among) {
    long best = 0;
    long bestCost = Long.MAX_VALUE;
    for (long group : search.wiring().groups) {
      long share = group & among;
      long cost =
          RulePolicy.cost(
              Long.SIZE - Long.bitCount(share),
              CompactPolicy.INSTANCE.tieCost(search, region & ~share));
      if (cost <= bestCost) {
        best = share;
        bestCost = cost;
      }
    }
    return best;
  }

  /** Returns the required chips, their partners, and then as many whole pairs as fit. */
  private static long withPairs(Search search, long region) {
    long[] pairs = search.wiring().pairs;
    long paired = Masks.whole(pairs, region);
    long set = search.required();
    set |= Masks.lowest(Masks.touched(pairs, set) & paired & ~set, search.missing(set));
    long untouched = Masks.whole(pairs, paired & ~set);
    int count = Math.min(search.missing(set), Long.bitCount(untouched)) / 2;
    return CompactPolicy.INSTANCE.addUnits(search, set, pairs, untouched, count);
  }
}
