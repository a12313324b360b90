package io.npukit.operator.agent.orders;

import io.npukit.kube.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/** The growing wait between attempts at one order. Not thread-safe. */
final class Pause {
  private final InstantSource clock;
  private final Backoff backoff = Backoff.between(Duration.ofSeconds(2), Duration.ofMinutes(1));
  private Optional<Instant> end = Optional.empty();

  Pause(InstantSource clock) {
    this.clock = clock;
  }

  void begin() {
    end = Optional.of(clock.instant().plus(backoff.next()));
  }

  boolean isOver() {
    Instant now = clock.instant();
    // The second case is a clock that was set back.
    return end.filter(it -> now.isBefore(it) && it.isBefore(now.plusSeconds(120))).isEmpty();
  }

  void reset() {
    end = Optional.empty();
    backoff.reset();
  }
}
