package io.npukit.node;

/** What a chip may be used for, from the most to the least. */
public enum Availability {
  /** Fit for new work. */
  AVAILABLE,
  /** In doubt: the job that holds it goes on and sees it healthy, but no other job gets it. */
  DRAINING,
  /** Counted, but unhealthy. */
  WITHDRAWN,
  /** Not offered to Kubernetes at all. */
  UNLISTED;

  /** Returns whether Kubernetes is told that the chip is healthy. */
  public boolean listedHealthy() {
    return this == AVAILABLE || this == DRAINING;
  }
}
