package io.npukit.operator.agent;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;

/**
 * A finding that is made anew once a period, and when what it depends on changes. Not thread-safe.
 */
final class Periodic<T> {
  /** Makes the finding. */
  interface Look<T> {
    T get() throws IOException;
  }

  private record Made<T>(T finding, Object inputs, Instant time) {}

  private final InstantSource clock;
  private Optional<Made<T>> last = Optional.empty();

  Periodic(InstantSource clock) {
    this.clock = clock;
  }

  T get(Object inputs, Duration period, Look<T> look) throws IOException {
    Instant now = clock.instant();
    if (last.isEmpty()
        || !last.get().inputs().equals(inputs)
        || Duration.between(last.get().time(), now).abs().compareTo(period) >= 0) {
      last = Optional.of(new Made<>(look.get(), inputs, now));
    }
    return last.get().finding();
  }

  void forget() {
    last = Optional.empty();
  }
}
