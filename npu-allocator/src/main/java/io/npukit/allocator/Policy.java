package io.npukit.allocator;

/**
 * Chooses chips within a node. The two built-in policies are pure and thread-safe. Both give a
 * {@linkplain Machine#isLegal legal} set whenever one is free, so they refuse the same requests.
 */
public interface Policy {
  /**
   * Returns the policy that keeps large slots whole: rings, modules, cards and Box16 pairs. Among
   * equal sets it spends damaged groups first, then chips with an unhealthy network port, and then
   * stays within the fewest NUMA nodes.
   */
  static Policy compact() {
    return CompactPolicy.INSTANCE;
  }

  /**
   * Returns the policy that chooses as release 7.3 of the vendor's Volcano plugin does. Where that
   * leaves a tie, it takes the lowest group and the lowest IDs.
   */
  static Policy vendor() {
    return VendorPolicy.INSTANCE;
  }

  /** Returns a legal set of exactly the requested size, or a refusal. Reserves nothing. */
  Placement place(Node node, Request request);
}
