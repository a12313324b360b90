package io.npukit.benchmarks.soak;

import io.npukit.benchmarks.support.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Judges what the plugin took of the machine. Growth is measured on the last process: its first
 * third is for warming up, and the medians of the other two are compared.
 *
 * @param readings in order of time, at least one
 */
record Footprint(List<Reading> readings, int limitMebibytes) {
  /** A JVM that is younger still grows by right. */
  private static final Duration SHORTEST_LIFE = Duration.ofMinutes(5);

  private static final int MOST_NEW_HANDLES = 2;
  private static final double MOST_NEW_MEMORY = 0.05;

  /** One thing that can leak. */
  enum Gauge {
    MEMORY("Resident memory, MiB"),
    THREADS("Threads"),
    DESCRIPTORS("File descriptors");

    final String label;

    Gauge(String label) {
      this.label = label;
    }

    double of(Reading reading) {
      return switch (this) {
        case MEMORY -> reading.mebibytes();
        case THREADS -> reading.threads();
        case DESCRIPTORS -> reading.descriptors();
      };
    }
  }

  List<Reading> lastLife() {
    long pid = readings.get(readings.size() - 1).pid();
    int first = readings.size();
    while (first > 0 && readings.get(first - 1).pid() == pid) {
      first--;
    }
    return readings.subList(first, readings.size());
  }

  Duration lastLifeSpan() {
    List<Reading> life = lastLife();
    return life.get(life.size() - 1).time().minus(life.get(0).time());
  }

  boolean showsGrowth() {
    return lastLifeSpan().compareTo(SHORTEST_LIFE) >= 0;
  }

  /** Returns the median in the last process's second or third third, counted from 1. */
  double median(Gauge gauge, int third) {
    List<Reading> life = lastLife();
    List<Reading> part = life.subList(life.size() * (third - 1) / 3, life.size() * third / 3);
    return part.stream().mapToDouble(gauge::of).sorted().toArray()[part.size() / 2];
  }

  double highest(Gauge gauge) {
    ToDoubleFunction<Reading> value = gauge == Gauge.MEMORY ? Reading::peakMebibytes : gauge::of;
    return readings.stream().mapToDouble(value).max().orElseThrow();
  }

  List<String> violations() {
    List<String> violations = new ArrayList<>();
    if (highest(Gauge.MEMORY) > limitMebibytes) {
      violations.add(
          Table.format(
              "The plugin took %.0f MiB, and the manifest allows %d.",
              highest(Gauge.MEMORY), limitMebibytes));
    }
    for (Gauge gauge : showsGrowth() ? List.of(Gauge.values()) : List.<Gauge>of()) {
      double before = median(gauge, 2);
      double after = median(gauge, 3);
      if (after - before > (gauge == Gauge.MEMORY ? before * MOST_NEW_MEMORY : MOST_NEW_HANDLES)) {
        violations.add(Table.format("%s grew from %.0f to %.0f.", gauge.label, before, after));
      }
    }
    return violations;
  }
}
