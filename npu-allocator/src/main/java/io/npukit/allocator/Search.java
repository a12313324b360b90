package io.npukit.allocator;

import org.jspecify.annotations.Nullable;

/**
 * One request on one node, as masks.
 *
 * @param pool the chips to choose from: the usable and the required ones
 * @param required the must-include chips, at most {@code count}
 */
record Search(Node node, Request request, Wiring wiring, long pool, long required, int count) {
  /** Returns null if the node has no set of this size with the must-include chips, legal or not. */
  static @Nullable Search of(Node node, Request request) {
    Wiring wiring = node.wiring;
    long required = 0;
    if (!request.mustInclude().isEmpty()) {
      required = wiring.numbering.mask(request.mustInclude());
      if (Long.bitCount(required) != request.mustInclude().size()) {
        return null;
      }
    }
    long pool = node.usable(request.scope()) | required;
    return Long.bitCount(pool) < request.count()
        ? null
        : new Search(node, request, wiring, pool, required, request.count());
  }

  Search narrowed(long smallerPool, long moreRequired) {
    return new Search(node, request, wiring, smallerPool, moreRequired, count);
  }

  /** Returns the same choice on a node whose faults or NUMA layout differ. */
  Search on(Node other) {
    return new Search(other, request, wiring, pool, required, count);
  }

  /** Returns null if the machine allows no set of this size. */
  @Nullable Rule rule() {
    return wiring.rule(count, request.scope());
  }

  boolean fits() {
    Rule rule = rule();
    return rule != null && missing(pool) <= 0 && rule.spare(this) >= 0;
  }

  /** Returns the chips to spend first: those with a bad port, unless the job would use the port. */
  long favouredPorts() {
    long bad = node.networkUnhealthy;
    return bad != 0 && node.usesPorts(request.scope()) ? ~bad : bad;
  }

  /** Returns how many chips {@code chosen} is short of the request; negative if it has too many. */
  int missing(long chosen) {
    return count - Long.bitCount(chosen);
  }

  /** Returns whether the set is a right answer in every respect. */
  boolean accepts(long set) {
    Rule rule = rule();
    return matches(set) && rule != null && rule.allows(wiring, set);
  }

  /** Returns the set if it has the right size, every required chip and none outside the pool. */
  long checked(long set) {
    if (!matches(set)) {
      throw bug(set);
    }
    return set;
  }

  private boolean matches(long set) {
    return missing(set) == 0 && Masks.within(required, set) && Masks.within(set, pool);
  }

  IllegalStateException bug(long set) {
    return new IllegalStateException(
        "The allocator wrongly chose %s for %s on %s. Please report this bug."
            .formatted(wiring.numbering.set(set), request, node));
  }
}
