package io.npukit.dcmi;

import java.time.Duration;

/** A time for which the driver agrees to sample a link. */
record Window(int millis) {
  private static final Duration SHORTEST = Duration.ofMillis(1);

  static Window forHccs(Duration length) {
    return of("HCCS", length, Duration.ofSeconds(1));
  }

  static Window forPcie(Duration length) {
    return of("PCIe", length, Duration.ofSeconds(2));
  }

  private static Window of(String link, Duration length, Duration longest) {
    if (length.compareTo(SHORTEST) < 0 || length.compareTo(longest) > 0) {
      throw new IllegalArgumentException(
          "The %s window must be 1 to %d ms, got %s".formatted(link, longest.toMillis(), length));
    }
    return new Window((int) length.toMillis());
  }

  Duration length() {
    return Duration.ofMillis(millis);
  }
}
