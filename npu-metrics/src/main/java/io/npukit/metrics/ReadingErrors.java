package io.npukit.metrics;

import io.npukit.dcmi.PhysicalId;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts failed readings, and logs when one begins to fail. Thread-safe. */
final class ReadingErrors {
  private static final Logger LOG = LoggerFactory.getLogger(ReadingErrors.class);

  private record Source(PhysicalId chip, String reading) {}

  private final Map<String, Long> counts = new TreeMap<>();
  private final Set<Source> failing = new HashSet<>();

  synchronized void note(PhysicalId chip, Sheet sheet) {
    for (String reading : sheet.attempted()) {
      String cause = sheet.failures().get(reading);
      // A counter that starts at 0 lets a query see its first step.
      counts.merge(reading, cause == null ? 0L : 1L, Long::sum);
      if (cause == null) {
        if (!failing.isEmpty()) {
          failing.remove(new Source(chip, reading));
        }
      } else if (failing.add(new Source(chip, reading))) {
        LOG.warn("The metrics lack the reading {} of chip {}: {}.", reading, chip.value(), cause);
      }
    }
  }

  synchronized Map<String, Long> counts() {
    return new TreeMap<>(counts);
  }
}
