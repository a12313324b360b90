package io.npukit.allocator;

import java.util.stream.Stream;

/**
 * The choices of a caller's own policy; see {@link Policy#of}. This one spreads the load:
 *
 * <pre>{@code
 * Policy spread = Policy.of("spread", (node, request) -> node.free().size());
 * }</pre>
 *
 * <p>The library decides what is legal and what is refused, and asks only about nodes where the
 * request fits. An exception from either method reaches the policy's caller.
 */
@FunctionalInterface
public interface Preference {
  /** Returns how well the request suits the node: any number, and the higher, the better. */
  int score(Node node, Request request);

  /**
   * Returns the chips to give. If they are not one of the legal sets, the policy throws {@link
   * IllegalStateException}. By default they are those of {@link Policy#compact}.
   *
   * <p>Within a gang, the library replaces a choice that would leave a later pod without room. Only
   * a choice among Duo cards can do that.
   *
   * @param legalSets every set that the pod may have now, at least one, with the choice of {@link
   *     Policy#compact} first. They are made on demand. Sixteen chips give at most 12,870 sets, but
   *     limit the stream on larger machines.
   */
  default ChipSet choose(Node node, Request request, Stream<ChipSet> legalSets) {
    return legalSets.findFirst().orElseThrow();
  }
}
