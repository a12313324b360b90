package io.npukit.benchmarks.support;

import java.util.List;

/** Durations in nanoseconds, at least one. */
public record Samples(List<Long> nanos) {
  public Samples {
    if (nanos.isEmpty()) {
      throw new IllegalArgumentException("Nothing was measured");
    }
    nanos = nanos.stream().sorted().toList();
  }

  public int count() {
    return nanos.size();
  }

  public double medianMillis() {
    return (nanos.get((count() - 1) / 2) + nanos.get(count() / 2)) / 2e6;
  }

  /** By nearest rank, so that with under 100 samples it is the slowest. */
  public double percentile99Millis() {
    return nanos.get((count() * 99 + 99) / 100 - 1) / 1e6;
  }
}
