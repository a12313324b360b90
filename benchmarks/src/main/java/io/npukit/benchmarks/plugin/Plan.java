package io.npukit.benchmarks.plugin;

import java.util.ArrayList;
import java.util.List;

/** How much to measure. */
record Plan(
    int starts, int allocations, int idleSeconds, int faults, int phaseMillis, int timeoutSeconds) {

  /** Returns a line for each count that is out of range. */
  List<String> problems() {
    List<String> problems = new ArrayList<>();
    check(problems, "--starts", starts, 1, 1000);
    check(problems, "--allocations", allocations, 2, 1_000_000);
    check(problems, "--idle-seconds", idleSeconds, 1, 3600);
    check(problems, "--faults", faults, 1, 10_000);
    check(problems, "--phase-millis", phaseMillis, 1, 1_800_000);
    check(problems, "--timeout-seconds", timeoutSeconds, 1, 3600);
    return problems;
  }

  private static void check(List<String> problems, String option, int value, int min, int max) {
    if (value < min || value > max) {
      problems.add(option + "=" + value + " is out of range. Use " + min + " to " + max + ".");
    }
  }
}
