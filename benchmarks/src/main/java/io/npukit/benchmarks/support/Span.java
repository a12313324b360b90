package io.npukit.benchmarks.support;

import java.time.Duration;
import java.time.Instant;

/** A stretch of wall-clock time, which this process shares with the API server. */
public record Span(Instant start, Instant end) {
  public boolean contains(Instant instant) {
    return !instant.isBefore(start) && !instant.isAfter(end);
  }

  public long nanos() {
    return Duration.between(start, end).toNanos();
  }
}
