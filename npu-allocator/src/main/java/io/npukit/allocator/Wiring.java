package io.npukit.allocator;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One machine's groups and rules, as masks. The arrays are shared and never written to. */
final class Wiring {
  final Product product;
  final Numbering numbering;

  /** Rings, modules or cards, in order of their lowest ID. */
  final long[] groups;

  /** Pairs that cut across the groups; most products have none. */
  final long[] pairs;

  final int largestGroup;

  /** The chips of groups that are smaller than the largest. */
  final long inShortGroups;

  /** Present exactly if the product is {@link Product#CUSTOM}. */
  final @Nullable CustomRules custom;

  private final @Nullable Rule[] ruleBySize;
  private final @Nullable Rule[] ruleAmongPodsBySize;

  Wiring(Product product, ChipSet chips, List<ChipSet> groups, @Nullable CustomRules custom) {
    this.product = product;
    this.custom = custom;
    numbering = new Numbering(chips);
    this.groups = numbering.masks(groups);
    pairs = numbering.masks(product.pairs(chips));
    int largest = 0;
    for (ChipSet group : groups) {
      largest = Math.max(largest, group.size());
    }
    largestGroup = largest;
    inShortGroups =
        numbering.all() & ~Masks.whole(Masks.ofSize(this.groups, largest), numbering.all());
    ruleBySize = new Rule[chips.size() + 1];
    ruleAmongPodsBySize = new Rule[chips.size() + 1];
    for (int size = 1; size < ruleBySize.length; size++) {
      ruleBySize[size] =
          custom == null
              ? product.rule(size, this.groups, pairs, largest)
              : custom.rule(size, this.groups, largest);
      ruleAmongPodsBySize[size] = product.ruleAmongPods(size, this.groups, ruleBySize[size]);
    }
  }

  /** Returns the rule for sets of {@code size} chips, or null if none is legal. */
  @Nullable Rule rule(int size, Request.Scope scope) {
    if (size >= ruleBySize.length) {
      return null;
    }
    return scope == Request.Scope.ONE_POD ? ruleBySize[size] : ruleAmongPodsBySize[size];
  }

  boolean allows(long set) {
    Rule rule = rule(Long.bitCount(set), Request.Scope.ONE_POD);
    return rule != null && rule.allows(this, set);
  }
}
