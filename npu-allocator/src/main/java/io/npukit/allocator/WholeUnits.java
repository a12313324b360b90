package io.npukit.allocator;

/** The set is made of whole rings, modules or pairs. One that lacks a chip is never whole. */
final class WholeUnits implements Rule {
  private final long[] units;
  private final int unitSize;
  private final String noun;

  WholeUnits(long[] candidates, int unitSize, String noun) {
    units = Masks.ofSize(candidates, unitSize);
    this.unitSize = unitSize;
    this.noun = noun;
  }

  @Override
  public boolean allows(Wiring wiring, long set) {
    return Masks.whole(units, set) == set;
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    long available = Masks.whole(units, search.pool());
    long forced = Masks.touched(units, search.required());
    if (!Masks.within(search.required(), available)
        || search.missing(forced) < 0
        || search.missing(available) > 0) {
      return Masks.NONE;
    }
    return policy.addUnits(
        search, forced, units, available & ~forced, search.missing(forced) / unitSize);
  }

  @Override
  public int spare(Search search) {
    long available = Masks.whole(units, search.pool());
    long required = search.required();
    if (required != 0
        && (!Masks.within(required, available)
            || search.missing(Masks.touched(units, required)) < 0)) {
      return NO_FIT;
    }
    return -search.missing(available);
  }

  @Override
  public int room(Wiring wiring, long pool, int count) {
    return Long.bitCount(Masks.whole(units, pool)) / count;
  }

  @Override
  public String describe(Wiring wiring, int count) {
    return "they must form " + Words.count(count / unitSize, "whole " + noun);
  }
}
