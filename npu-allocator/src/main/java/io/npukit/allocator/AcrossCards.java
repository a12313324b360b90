package io.npukit.allocator;

/** No card could hold the job, so any set is legal; the choice decides which cards stay whole. */
final class AcrossCards implements Rule {
  @Override
  public boolean allows(Wiring wiring, long set) {
    return true;
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    return policy.fillAcrossGroups(search, search.required(), search.pool() & ~search.required());
  }

  @Override
  public int spare(Search search) {
    return -search.missing(search.pool());
  }

  @Override
  public int room(Wiring wiring, long pool, int count) {
    return Long.bitCount(pool) / count;
  }

  @Override
  public String describe(Wiring wiring, int count) {
    return "chips of any " + wiring.product.groupNoun + "s will do";
  }
}
