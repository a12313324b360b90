package io.npukit.allocator;

/**
 * The set has half its chips in each of two rings, paired or not: a large pod of a multi-pod job on
 * a Box16.
 */
final class EvenSplit implements Rule {
  private final long lower;
  private final long upper;

  EvenSplit(long lower, long upper) {
    this.lower = lower;
    this.upper = upper;
  }

  @Override
  public boolean allows(Wiring wiring, long set) {
    return Masks.within(set, lower | upper)
        && Long.bitCount(set & lower) == Long.bitCount(set & upper);
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    if (spare(search) < 0) {
      return Masks.NONE;
    }
    long half = addHalf(search, policy, search.required(), lower);
    // Without the first half in the pool, its partners are unpaired, and so compact takes them.
    Search rest = search.narrowed(search.pool() & ~(half & lower), search.required() & upper);
    return addHalf(rest, policy, half, upper);
  }

  private static long addHalf(Search search, RulePolicy policy, long chosen, long ring) {
    int missing = search.count() / 2 - Long.bitCount(chosen & ring);
    return policy.addChips(search, chosen, search.pool() & ring & ~chosen, missing);
  }

  @Override
  public int spare(Search search) {
    long required = search.required();
    int mostRequired = Math.max(Long.bitCount(required & lower), Long.bitCount(required & upper));
    return Masks.within(required, lower | upper) && 2 * mostRequired <= search.count()
        ? usable(search.pool()) - search.count()
        : NO_FIT;
  }

  @Override
  public int room(Wiring wiring, long pool, int count) {
    return usable(pool) / count;
  }

  private int usable(long pool) {
    return 2 * Math.min(Long.bitCount(pool & lower), Long.bitCount(pool & upper));
  }

  @Override
  public String describe(Wiring wiring, int count) {
    return "they must be " + count / 2 + " from each ring";
  }
}
