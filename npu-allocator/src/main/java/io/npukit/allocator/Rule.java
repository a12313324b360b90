package io.npukit.allocator;

/**
 * What makes a set of some size legal, and how to find one. A rule alone decides whether a search
 * succeeds; the policy only says which of the legal sets it likes best.
 */
interface Rule {
  /** Returns whether a set is legal, given that it has a size for which this is the rule. */
  boolean allows(Wiring wiring, long set);

  /** Returns the legal set that the policy prefers, or {@link Masks#NONE} if there is none. */
  long find(Search search, RulePolicy policy);

  /**
   * Returns the rule as a clause about {@code count} chips, such as "they must lie in one ring".
   */
  String describe(Wiring wiring, int count);
}
