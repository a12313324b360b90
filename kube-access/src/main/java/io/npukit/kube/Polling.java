package io.npukit.kube;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * What a watch does while it is forbidden to watch.
 *
 * @param object the one object to read in place of the list, if only one is followed
 */
record Polling(Duration period, Optional<Request> object) {
  Polling {
    if (period.compareTo(Duration.ofMillis(1)) < 0 || period.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("A poll period must be 1 ms to 1 day, got " + period);
    }
  }

  /** Returns the period, give or take a tenth, so that nodes which began together drift apart. */
  Duration nextPause() {
    long tenth = period.toNanos() / 10;
    return period.plusNanos(ThreadLocalRandom.current().nextLong(-tenth, tenth + 1));
  }
}
