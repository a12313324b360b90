package io.npukit.kube.internal;

import java.time.Duration;

/**
 * Allows a burst of ten writes, and then one a second. Immutable.
 *
 * @param fullAtNanos when the whole burst is available again, on {@link System#nanoTime}'s scale
 */
public record WriteBudget(long fullAtNanos) {
  private static final int BURST = 10;
  private static final long INTERVAL_NANOS = 1_000_000_000L;

  /** Returns how long the next write must wait. */
  public Duration delay(long nowNanos) {
    return Duration.ofNanos(Math.max(0, fullAtNanos - nowNanos - (BURST - 1) * INTERVAL_NANOS));
  }

  /** Returns what is left after a write. */
  public WriteBudget afterWrite(long nowNanos) {
    return new WriteBudget(nowNanos + Math.max(0, fullAtNanos - nowNanos) + INTERVAL_NANOS);
  }
}
