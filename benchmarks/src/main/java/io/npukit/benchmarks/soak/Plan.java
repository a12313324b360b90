package io.npukit.benchmarks.soak;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What one run is to do.
 *
 * @param pods the fewest pods that must get their chips
 * @param kills how often the plugin is killed
 */
record Plan(int seconds, int pods, int kills, long seed) {
  private static final int SHORTEST = 30;

  /** The plugin's token lasts an hour. */
  private static final int LONGEST = 3000;

  List<String> problems() {
    List<String> problems = new ArrayList<>();
    if (seconds < SHORTEST || seconds > LONGEST) {
      problems.add("--seconds=%d must be from %d to %d.".formatted(seconds, SHORTEST, LONGEST));
    }
    if (pods < 1) {
      problems.add("--pods=%d must be 1 or more.".formatted(pods));
    }
    if (kills < 1 || kills > seconds / 4) {
      problems.add("--kills=%d must be from 1 to a quarter of --seconds.".formatted(kills));
    }
    return problems;
  }

  Duration length() {
    return Duration.ofSeconds(seconds);
  }

  /** A leak shows only in a process that lives on, so the second half has no kills. */
  Duration timeOfKills() {
    return length().dividedBy(2);
  }
}
