package io.npukit.benchmarks.volcano;

import java.time.Duration;
import java.time.Instant;

/** A stretch of wall-clock time, which this process shares with the API server. */
record Span(Instant start, Instant end) {
  boolean contains(Instant instant) {
    return !instant.isBefore(start) && !instant.isAfter(end);
  }

  long nanos() {
    return Duration.between(start, end).toNanos();
  }
}
