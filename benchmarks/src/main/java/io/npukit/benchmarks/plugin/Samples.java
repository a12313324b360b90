package io.npukit.benchmarks.plugin;

import java.util.List;

/** Durations in nanoseconds, at least one. */
record Samples(List<Long> nanos) {
  Samples {
    if (nanos.isEmpty()) {
      throw new IllegalArgumentException("Nothing was measured");
    }
    nanos = nanos.stream().sorted().toList();
  }

  int count() {
    return nanos.size();
  }

  double medianMillis() {
    return (nanos.get((count() - 1) / 2) + nanos.get(count() / 2)) / 2e6;
  }

  /** By nearest rank, so that with under 100 samples it is the slowest. */
  double percentile99Millis() {
    return nanos.get((count() * 99 + 99) / 100 - 1) / 1e6;
  }
}
