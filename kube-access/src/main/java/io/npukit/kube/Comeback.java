package io.npukit.kube;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/**
 * Tells a refusal from a server that is still starting. For a moment after it begins to listen, an
 * API server has not loaded its roles, and forbids everything. Thread-safe.
 */
final class Comeback {
  private static final Duration WARM_UP = Duration.ofSeconds(5);
  private static final int FORBIDDEN = 403;
  private static final int UNAVAILABLE = 503;

  private final InstantSource clock;
  private boolean away;
  private Instant backAt = Instant.EPOCH;

  Comeback(InstantSource clock) {
    this.clock = clock;
  }

  synchronized void answered() {
    if (away) {
      away = false;
      backAt = clock.instant();
    }
  }

  /** Returns the failure to report for a request that was not accepted. */
  synchronized KubeException failed(KubeException failure) {
    if (failure.status().isEmpty() || failure.hasStatus(UNAVAILABLE)) {
      away = true;
      return failure;
    }
    answered();
    boolean warmingUp = Duration.between(backAt, clock.instant()).abs().compareTo(WARM_UP) < 0;
    return warmingUp && failure.hasStatus(FORBIDDEN)
        ? KubeException.refused(
            failure.getMessage() + " The server has just come back, and may still be starting.",
            UNAVAILABLE,
            Optional.empty())
        : failure;
  }
}
