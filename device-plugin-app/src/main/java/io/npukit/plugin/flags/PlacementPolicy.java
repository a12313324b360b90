package io.npukit.plugin.flags;

/** How chips are chosen: the value of {@code -placement}. */
public enum PlacementPolicy {
  /** Keeps large legal sets free for later pods. */
  COMPACT,
  /** Chooses as the vendor's scheduler does. */
  VENDOR
}
