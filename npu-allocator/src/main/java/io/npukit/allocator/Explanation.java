package io.npukit.allocator;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * Says why a policy took a set. It names a tie-breaker only if the choice would have been another
 * without it.
 */
final class Explanation {
  private final Search search;
  private final Rule rule;
  private final long set;
  private final String noun;

  private Explanation(Search search, long set) {
    this.search = search;
    this.set = set;
    rule = Objects.requireNonNull(search.rule());
    noun = search.wiring().product.groupNoun;
  }

  static String of(Policy policy, Search search, long set) {
    Explanation explanation = new Explanation(search, set);
    return explanation.constraint() + " " + explanation.choice(policy);
  }

  private String constraint() {
    String single = search.required() == 0 ? "any chip will do" : "only that chip will do";
    String clause = search.count() == 1 ? single : rule.describe(search.wiring(), search.count());
    long offline = search.node().freeMask() & ~search.pool();
    return "For %s on this %s, %s%s."
        .formatted(
            search.request(),
            search.node().machine().name(),
            clause,
            offline == 0 ? "" : "; unhealthy network ports rule out " + chips(offline));
  }

  private String choice(Policy policy) {
    if (LegalSets.of(search, set).limit(2).count() == 1) {
      return "No other legal set is free.";
    }
    if (policy.preference != null) {
      return "The policy %s chose %s among the legal sets.".formatted(policy, chips(set));
    }
    boolean compact = policy.builtIn == CompactPolicy.INSTANCE;
    List<String> reasons = new ArrayList<>();
    if (rule instanceof OneGroup oneGroup) {
      addGroupReason(reasons, oneGroup, compact);
    } else if (rule instanceof AcrossCards) {
      reasons.add(
          compact
              ? "leaves the other free chips on as few %ss as it can".formatted(noun)
              : "empties the %ss with the fewest free chips first".formatted(noun));
    } else if (rule instanceof WholeCards cards) {
      addCardReason(reasons, cards);
    }
    if (compact) {
      addTieBreakers(reasons);
    }
    if (reasons.isEmpty()) {
      reasons.add("rates no other set higher, and takes low IDs first");
    }
    String last = reasons.remove(reasons.size() - 1);
    return "The %s policy %s."
        .formatted(policy, reasons.isEmpty() ? last : String.join(", ", reasons) + ", and " + last);
  }

  private void addGroupReason(List<String> reasons, OneGroup oneGroup, boolean compact) {
    Wiring wiring = search.wiring();
    long own = Masks.touched(wiring.groups, set);
    int free = free(own);
    List<Long> others = new ArrayList<>();
    for (long group : wiring.groups) {
      if (group != own && OneGroup.holds(search, group)) {
        others.add(group);
      }
    }
    String takes = "takes the %s %s".formatted(noun, chips(own));
    long emptiest = others.stream().max(Comparator.comparingInt(this::free)).orElse(own);
    boolean tightest = others.stream().allMatch(group -> free(group) >= free);
    if (search.required() != 0) {
      reasons.add(takes + ", which holds " + chips(search.required()));
    } else if (others.isEmpty()) {
      reasons.add(takes + ", the only one with room");
    } else if (!tightest) {
      Fit fit = compact ? oneGroup.compactFit() : oneGroup.vendorFit();
      reasons.add(
          fit == Fit.EVEN_REMAINDER
              ? takes + " rather than a tighter one, to leave an even number of chips free there"
              : takes + " rather than a tighter one, to keep more pairs (i, i+8) free");
    } else if (compact && free < wiring.largestGroup && free(emptiest) == wiring.largestGroup) {
      reasons.add(takes + ", which keeps the %s %s whole".formatted(noun, chips(emptiest)));
    } else if (free(emptiest) > free) {
      reasons.add(takes + ", which at %s free is as tight a fit as any".formatted(free));
    }
  }

  private void addCardReason(List<String> reasons, WholeCards cards) {
    long half = cards.halves(set);
    if (half != 0 && Masks.within(half, cards.halves(search.pool()))) {
      reasons.add(
          "takes " + chips(half) + ", whose partner is not free, and so splits no free card");
    } else if (half != 0 && cards.halves(search.pool()) == 0) {
      reasons.add("splits a card for " + chips(half) + ", since none is half free");
    } else if (search.wiring().inShortGroups != 0) {
      reasons.add("gives as many chips of whole two-chip cards as it can");
    }
  }

  private void addTieBreakers(List<String> reasons) {
    Node node = search.node();
    long paired = Masks.whole(search.wiring().pairs, search.pool());
    long left = Masks.touched(search.wiring().groups, set) & search.pool() & ~set;
    if (!(rule instanceof WholeUnits)
        && (set & ~search.required() & ~paired) != 0
        && (left & paired) != 0) {
      reasons.add("spends chips without a free partner (i, i+8) first");
    }
    if (dependsOn(node.ignoringDamage())) {
      reasons.add("spends a " + noun + " that is short of a chip first");
    }
    if (dependsOn(node.withNetworkUnhealthy(ChipSet.of()))) {
      reasons.add(
          node.usesPorts(search.request().scope())
              ? "avoids unhealthy network ports where it can"
              : "spends chips with an unhealthy network port first, since this job needs none");
    }
    if (dependsOn(node.ignoringNuma())) {
      reasons.add("breaks a tie by NUMA, for few and busy CPUs");
    }
  }

  /** Returns whether the choice rests on a fact that the other node lacks. */
  private boolean dependsOn(Node withoutTheFact) {
    return CompactPolicy.INSTANCE.choose(search.on(withoutTheFact)) != set;
  }

  private int free(long group) {
    return Long.bitCount(group & search.pool());
  }

  private ChipSet chips(long mask) {
    return search.wiring().numbering.set(mask);
  }
}
