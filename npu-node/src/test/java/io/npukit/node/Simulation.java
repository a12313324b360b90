package io.npukit.node;

import java.lang.management.ManagementFactory;
import java.util.Locale;

/** Runs episodes with consecutive seeds; docs/simulation.md describes them. */
final class Simulation {
  private static final long STEPS_PER_REPORT = 5_000_000;

  private Simulation() {}

  /** Takes the first seed and the number of steps. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    long steps = Long.parseLong(arguments[1]);
    Outcomes tally = new Outcomes();
    long seed = first;
    while (tally.steps() < steps) {
      seed = run(seed, Math.min(steps, tally.steps() + STEPS_PER_REPORT), tally);
      System.out.printf(
          Locale.ROOT,
          "%,d steps, seeds %d to %d, %.0f s of this thread's CPU time, no failure%n",
          tally.steps(),
          first,
          seed - 1,
          ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9);
    }
    System.out.print(tally);
  }

  /**
   * Runs whole episodes until the tally has this many steps, and returns the next seed.
   *
   * @throws AssertionError with the episode's seed, if it fails
   */
  static long run(long firstSeed, long steps, Outcomes tally) {
    long seed = firstSeed;
    for (; tally.steps() < steps; seed++) {
      Episode episode = new Episode(seed, tally);
      try {
        episode.run();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("Seed " + seed + ", " + episode + ": " + e.getMessage(), e);
      }
    }
    return seed;
  }
}
