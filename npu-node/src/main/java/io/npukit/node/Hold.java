package io.npukit.node;

/** Why a chip waits for an admin. */
public enum Hold {
  /** An admin, or the vendor's plugin before us, has taken it out of use. */
  SEPARATED,
  /** It was unhealthy and is well again, and stays out of use until it is released. */
  RECOVERED,
  /** Its network link was down and is up again, and counts as down until it is released. */
  LINK_RECOVERED
}
