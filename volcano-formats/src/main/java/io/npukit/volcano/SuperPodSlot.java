package io.npukit.volcano;

/**
 * A node's place in an A3 super pod. A number is -2 if the driver cannot report it, and -1 if the
 * driver reports none.
 *
 * @param superPodId the super pod's physical ID
 * @param serverIndex the node's position in it
 */
public record SuperPodSlot(int superPodId, int serverIndex) {
  /** The slot of a node whose driver knows nothing of super pods. */
  public static final SuperPodSlot UNKNOWN = new SuperPodSlot(-2, -2);
}
