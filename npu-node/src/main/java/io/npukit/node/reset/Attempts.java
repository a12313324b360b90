package io.npukit.node.reset;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * The resets that one chip has caused.
 *
 * @param times when the recent ones began, whether or not they helped
 * @param givenUp whether no more are made, until the chip is well or an admin releases it
 */
public record Attempts(List<Instant> times, boolean givenUp) {
  /** How many attempts a chip gets within {@link #WINDOW}. */
  public static final int LIMIT = 3;

  /** How long an attempt counts. */
  public static final Duration WINDOW = Duration.ofHours(6);

  static final Attempts NONE = new Attempts(List.of(), false);

  /** Copies the times. */
  public Attempts {
    times = List.copyOf(times);
  }

  Attempts at(Instant now) {
    if (times.isEmpty()) {
      return this;
    }
    return new Attempts(
        times.stream().filter(it -> now.isBefore(it.plus(WINDOW))).toList(), givenUp);
  }

  Attempts plus(Instant now) {
    return new Attempts(Stream.concat(times.stream(), Stream.of(now)).toList(), givenUp);
  }

  Attempts withGivenUp(boolean next) {
    return new Attempts(times, next);
  }
}
