package io.npukit.allocator;

/** The node scores of release 7.3 of the vendor's Volcano plugin, before its weight of 100. */
final class VendorScore {
  /** By a group's free chips less one, its place in the order 1, 3, 2, 4 for one chip. */
  private static final int[] PLACE_FOR_ONE = {0, 2, 1, 3};

  private VendorScore() {}

  static int of(Search search, Rule rule, int spare) {
    Wiring wiring = search.wiring();
    int count = search.count();
    int healthy = search.node().healthyCount();
    int free = Long.bitCount(search.pool());
    int plain = 100 * healthy - free;
    return switch (wiring.product) {
      case ASCEND_910 ->
          wiring.groups.length == 1
              ? plain
              : 8 * (4 * healthy - (count > 2 ? 0 : evenRemainderPlace(search))) + 8 - free;
      case A2_BOX16 -> 16 * (healthy - (count > 8 ? spare / 2 : spare)) + 16 - free;
      // The tightest module has a die to spare exactly if no die is lone.
      case A3 -> 16 * (32 - (free - count) - (count == 1 && spare > 0 ? 16 : 0));
      case ATLAS_300I ->
          rule instanceof OneGroup
              ? 8 * (4 - (count == 1 ? evenRemainderPlace(search) : spare))
              : plain;
      case ATLAS_300I_DUO -> 8 * (16 - duoPenalty(search, free));
      case TRAINING_CARDS, A2, INFERENCE_CARDS, INDEPENDENT, CUSTOM -> plain;
    };
  }

  /** Returns the best place of any group in the order for one chip, or in 2, 4, 3 for two. */
  private static int evenRemainderPlace(Search search) {
    int best = Integer.MAX_VALUE;
    for (long group : search.wiring().groups) {
      if (OneGroup.holds(search, group)) {
        best = Math.min(best, PLACE_FOR_ONE[-search.missing(group & search.pool())]);
      }
    }
    return best;
  }

  /** The vendor's tables end at four cards' worth of free chips, and give 16 beyond that. */
  private static int duoPenalty(Search search, int free) {
    int left = free - search.count();
    if (search.count() % 2 == 0) {
      return free > 8 ? 16 : left + 1;
    }
    for (long card : search.wiring().groups) {
      if (Long.bitCount(card & search.pool()) == 1) {
        return free > 7 ? 16 : left + 1;
      }
    }
    return free > 8 ? 16 : 9 + (left - 1) / 2;
  }
}
