package io.npukit.allocator;

import org.jspecify.annotations.Nullable;

/**
 * One request on one node, as masks.
 *
 * @param pool the chips to choose from, at least {@code count}: the free and the required ones
 * @param required the must-include chips, at most {@code count}
 */
record Search(Node node, long pool, long required, int count) {
  /** Returns null if the node has no set of this size with the must-include chips, legal or not. */
  static @Nullable Search of(Node node, Request request) {
    long required = node.machine().wiring.numbering.mask(request.mustInclude());
    long pool = node.freeMask() | required;
    if (Long.bitCount(required) != request.mustInclude().size()
        || Long.bitCount(pool) < request.count()) {
      return null;
    }
    return new Search(node, pool, required, request.count());
  }

  Wiring wiring() {
    return node.machine().wiring;
  }

  /** Returns how many chips {@code chosen} is short of the request; negative if it has too many. */
  int missing(long chosen) {
    return count - Long.bitCount(chosen);
  }

  /** Returns the set if it has the right size, every required chip and none outside the pool. */
  long checked(long set) {
    if (missing(set) != 0 || !Masks.within(required, set) || !Masks.within(set, pool)) {
      throw bug(set);
    }
    return set;
  }

  IllegalStateException bug(long set) {
    Numbering numbering = wiring().numbering;
    return new IllegalStateException(
        "The allocator wrongly chose %s for %s chips including %s on %s. Please report this bug."
            .formatted(numbering.set(set), count, numbering.set(required), node));
  }
}
