package io.npukit.allocator;

/**
 * What makes a set of some size legal, and how to find one. A rule alone decides whether a search
 * succeeds; the policy only says which of the legal sets it likes best.
 */
interface Rule {
  /** What {@link #spare} may return if there is no legal set. */
  int NO_FIT = -1;

  /** Returns whether a set is legal, given that it has a size for which this is the rule. */
  boolean allows(Wiring wiring, long set);

  /** Returns the legal set that the policy prefers, or {@link Masks#NONE} if there is none. */
  long find(Search search, RulePolicy policy);

  /**
   * Returns how many chips the request would leave over in the tightest place that holds it, not
   * counting those that it could not have used. It is negative exactly if {@link #find} would fail.
   */
  int spare(Search search);

  /** Returns the most legal sets of {@code count} chips that the pool can give at once. */
  int room(Wiring wiring, long pool, int count);

  /**
   * Returns a legal set that lowers {@link #room} by only one, for a search without required chips:
   * {@code chosen} if it does. Under most rules every legal set does.
   */
  default long keepingRoom(Search search, long chosen) {
    return chosen;
  }

  /**
   * Returns the rule as a clause about {@code count} chips, such as "they must lie in one ring".
   */
  String describe(Wiring wiring, int count);
}
