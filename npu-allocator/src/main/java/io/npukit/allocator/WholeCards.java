package io.npukit.allocator;

/**
 * The set splits at most one two-chip card. On a host with only such cards that means whole cards,
 * and one chip more for an odd size. A single-chip card is always whole.
 */
final class WholeCards implements Rule {
  private final long[] doubleCards;
  private final long onDoubleCards;

  WholeCards(long[] cards) {
    doubleCards = Masks.ofSize(cards, 2);
    onDoubleCards = Masks.whole(doubleCards, -1L);
  }

  @Override
  public boolean allows(Wiring wiring, long set) {
    return Long.bitCount(halves(set)) <= 1;
  }

  @Override
  public long find(Search search, RulePolicy policy) {
    boolean plain = search.required() == 0 && Masks.within(search.pool(), onDoubleCards);
    return plain ? findOnDoubleCards(search, policy) : tryEverySplit(search, policy);
  }

  /** Takes whole cards, and for an odd size a chip of a half-free card if there is one. */
  private long findOnDoubleCards(Search search, RulePolicy policy) {
    long doubles = Masks.whole(doubleCards, search.pool());
    int cards = search.count() / 2;
    if (Long.bitCount(doubles) < 2 * cards) {
      return Masks.NONE;
    }
    long set = policy.addUnits(search, 0, doubleCards, doubles, cards);
    if (search.missing(set) == 0) {
      return set;
    }
    long lone = search.pool() == doubles ? doubles & ~set : search.pool() & ~doubles;
    return policy.addChips(search, set, policy.worthSpending(search, lone), 1);
  }

  private long tryEverySplit(Search search, RulePolicy policy) {
    long best = complete(search, policy, 0);
    long bestCost = cost(search, policy, best);
    for (long rest = search.pool() & onDoubleCards; rest != 0; rest &= rest - 1) {
      long set = complete(search, policy, Long.lowestOneBit(rest));
      long cost = cost(search, policy, set);
      if (cost < bestCost || (cost == bestCost && Long.compareUnsigned(set, best) < 0)) {
        best = set;
        bestCost = cost;
      }
    }
    return best;
  }

  /** Adds whole cards to {@code lone}: the one chip, if any, that is taken without its partner. */
  private long complete(Search search, RulePolicy policy, long lone) {
    long splitCard = Masks.touched(doubleCards, lone);
    long required = search.required() & ~lone;
    long forced = lone | required | Masks.touched(doubleCards, required);
    int missing = search.missing(forced);
    if ((required & splitCard) != 0 || !Masks.within(forced, search.pool()) || missing < 0) {
      return Masks.NONE;
    }
    long available = search.pool() & ~forced & ~splitCard;
    long doubles = Masks.whole(doubleCards, available);
    long singles = available & ~onDoubleCards;
    int doubleCount = Math.min(missing, Long.bitCount(doubles)) / 2;
    int singleCount = missing - 2 * doubleCount;
    if (singleCount > Long.bitCount(singles)) {
      return Masks.NONE;
    }
    long withDoubles = policy.addUnits(search, forced, doubleCards, doubles, doubleCount);
    return policy.addChips(search, withDoubles, singles, singleCount);
  }

  /** Prefers the most linked chips, then no split card, then one that was half in use already. */
  private long cost(Search search, RulePolicy policy, long set) {
    if (set == Masks.NONE) {
      return Long.MAX_VALUE;
    }
    long unlinked = set & ~Masks.whole(doubleCards, set);
    long splitCard = Masks.touched(doubleCards, unlinked);
    int shape = Long.bitCount(unlinked) * 4 + Long.bitCount(splitCard & search.pool());
    return RulePolicy.cost(shape, policy.tieCost(search, set));
  }

  @Override
  public int spare(Search search) {
    if (search.required() != 0 && find(search, VendorPolicy.INSTANCE) == Masks.NONE) {
      return NO_FIT;
    }
    long halves = halves(search.pool());
    return -search.missing((search.pool() & ~halves) | Long.lowestOneBit(halves));
  }

  /** Returns the chips whose partner is not among them. */
  long halves(long chips) {
    return chips & onDoubleCards & ~Masks.whole(doubleCards, chips);
  }

  @Override
  public int room(Wiring wiring, long pool, int count) {
    int pods = Long.bitCount(pool) / count;
    while (pods > 0 && !hasRoom(pool, count, pods)) {
      pods--;
    }
    return pods;
  }

  /** Tries each number of whole cards that might be split between two pods. */
  private boolean hasRoom(long pool, int count, int pods) {
    int doubles = Long.bitCount(Masks.whole(doubleCards, pool)) / 2;
    int singles = Long.bitCount(pool & ~onDoubleCards);
    int halves = Long.bitCount(halves(pool));
    for (int split = 0; split <= doubles; split++) {
      int unlinked = pods * count - 2 * Math.min(doubles - split, pods * (count / 2));
      // A pod takes one half at most, and a pod of even size only together with a single card.
      int podsWithAHalf = count % 2 == 1 ? pods : Math.min(pods, unlinked / 2);
      if (unlinked <= singles + Math.min(halves + 2 * split, podsWithAHalf)) {
        return true;
      }
    }
    return false;
  }

  /** Room depends only on how many cards of each kind are left, so it tries one set of each mix. */
  @Override
  public long keepingRoom(Search search, long chosen) {
    long pool = search.pool();
    int wanted = room(search.wiring(), pool, search.count()) - 1;
    if (room(search.wiring(), pool & ~chosen, search.count()) == wanted) {
      return chosen;
    }
    long doubles = Masks.whole(doubleCards, pool);
    for (long lone : new long[] {0, Long.lowestOneBit(halves(pool)), Long.lowestOneBit(doubles)}) {
      long unsplit = doubles & ~Masks.touched(doubleCards, lone);
      for (int cards = search.missing(lone) / 2; cards >= 0; cards--) {
        long set = VendorPolicy.INSTANCE.addUnits(search, lone, doubleCards, unsplit, cards);
        set |= Masks.lowest(pool & ~onDoubleCards, search.missing(set));
        if (search.missing(set) == 0
            && room(search.wiring(), pool & ~set, search.count()) == wanted) {
          return set;
        }
      }
    }
    throw search.bug(chosen);
  }

  @Override
  public String describe(Wiring wiring, int count) {
    return "they must be whole cards and at most one chip more";
  }
}
