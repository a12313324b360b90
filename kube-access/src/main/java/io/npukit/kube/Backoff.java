package io.npukit.kube;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Pauses between retries. Each is drawn from the upper half of a ceiling that doubles up to a
 * bound, so that nodes which failed together do not return together. Not thread-safe.
 */
public final class Backoff {
  private final long firstMillis;
  private final long longestMillis;
  private long ceilingMillis;

  private Backoff(long firstMillis, long longestMillis) {
    this.firstMillis = firstMillis;
    this.longestMillis = longestMillis;
    this.ceilingMillis = firstMillis;
  }

  /** Returns a back-off whose ceiling grows from one second to one minute. */
  public static Backoff standard() {
    return between(Duration.ofSeconds(1), Duration.ofMinutes(1));
  }

  /**
   * Returns a back-off whose ceiling grows from {@code first} to {@code longest}.
   *
   * @throws IllegalArgumentException unless 1 ms &le; first &le; longest &le; 1 day
   */
  public static Backoff between(Duration first, Duration longest) {
    if (first.compareTo(Duration.ofMillis(1)) < 0
        || first.compareTo(longest) > 0
        || longest.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException(
          "A back-off must grow from at least 1 ms to at most 1 day, got %s to %s"
              .formatted(first, longest));
    }
    return new Backoff(first.toMillis(), longest.toMillis());
  }

  /** Returns the next pause. */
  public Duration next() {
    long pause = ceilingMillis - ThreadLocalRandom.current().nextLong(ceilingMillis / 2 + 1);
    ceilingMillis = Math.min(ceilingMillis * 2, longestMillis);
    return Duration.ofMillis(pause);
  }

  /** Returns the next pause, on top of what the server asked for with {@code Retry-After}. */
  public Duration next(KubeException failure) {
    return next().plus(failure.retryAfter().orElse(Duration.ZERO));
  }

  /** Starts over, after a success. */
  public void reset() {
    ceilingMillis = firstMillis;
  }
}
