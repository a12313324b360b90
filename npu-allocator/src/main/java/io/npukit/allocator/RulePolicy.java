package io.npukit.allocator;

/**
 * A built-in policy: the preferences that a {@link Rule} consults, and the check that every answer
 * passes. All sets are masks, and for all costs the lowest wins.
 */
abstract class RulePolicy {
  private static final int TIE_BITS = 42;

  /** Returns a checked, legal set, or {@link Masks#NONE}. */
  final long choose(Search search) {
    Rule rule = search.rule();
    long set = rule == null ? Masks.NONE : rule.find(search, this);
    if (set != Masks.NONE && !search.accepts(set)) {
      throw search.bug(set);
    }
    return set;
  }

  /** Scores a node where the request fits and leaves {@link Rule#spare}; the highest wins. */
  abstract int score(Search search, Rule rule, int spare);

  /** Joins a cost below 2^21 and a {@link #tieCost}, which then only decides between equals. */
  static long cost(int first, long tieCost) {
    return ((long) first << TIE_BITS) | tieCost;
  }

  /** Returns {@code chosen} and {@code count} chips of {@code from}, which has enough. */
  abstract long addChips(Search search, long chosen, long from, int count);

  /**
   * Returns {@code chosen} and {@code count} of the equal-sized units that make up {@code from}.
   */
  abstract long addUnits(Search search, long chosen, long[] units, long from, int count);

  /**
   * Fills {@code chosen} up to the requested size from {@code from}, which spans several groups.
   */
  abstract long fillAcrossGroups(Search search, long chosen, long from);

  /**
   * Returns the cost of serving the request from a group whose free chips are {@code available}.
   */
  abstract int groupCost(Search search, OneGroup rule, long available);

  /** Narrows the free chips of equally suitable groups to those of the groups to spend first. */
  abstract long worthSpending(Search search, long chips);

  /** Returns a cost below 2^42 that orders sets of one size which the wiring rates equal. */
  abstract long tieCost(Search search, long set);
}
