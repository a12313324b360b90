package io.npukit.allocator;

/** All chips are equally connected, so any set is legal. */
final class AnyChips implements Rule {
  @Override
  public boolean allows(Wiring wiring, long set) {
    return true;
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    long required = search.required();
    return policy.addChips(search, required, search.pool() & ~required, search.missing(required));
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
    return "any chips will do";
  }
}
