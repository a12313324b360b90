package io.npukit.benchmarks.allocator;

import java.util.List;
import java.util.Locale;

/**
 * One result of JMH.
 *
 * @param nodes 1 for a placement
 * @param error half the width of JMH's 99.9% confidence interval
 */
record Timing(
    String operation, String policy, String machine, int nodes, double nanos, double error) {
  private static final int TARGET_NODES = 10_000;

  /** Returns a Markdown table. */
  static String table(List<Timing> timings) {
    StringBuilder table =
        new StringBuilder(
            """
            | Operation | Policy | Machine | Nodes | Time | Error | Target | Against a tenth of the nodes |
            |---|---|---|--:|--:|--:|---|--:|
            """);
    for (Timing timing : timings) {
      table.append(
          String.format(
              Locale.ROOT,
              "| %s | `%s` | %s | %,d | %s | %s | %s | %s |\n",
              timing.operation,
              timing.policy,
              timing.machine,
              timing.nodes,
              duration(timing.nanos),
              duration(timing.error),
              timing.verdict(),
              timing.growth(timings)));
    }
    return table.toString();
  }

  private String verdict() {
    if (nodes != 1 && nodes != TARGET_NODES) {
      return "";
    }
    double target =
        switch (operation) {
          case "place" -> 200;
          case "rank" -> 1e6;
          default -> 50e6;
        };
    return (nanos < target ? "under " : "MISSED ") + duration(target);
  }

  private String growth(List<Timing> timings) {
    return timings.stream()
        .filter(other -> other.operation.equals(operation) && other.policy.equals(policy))
        .filter(other -> other.machine.equals(machine) && other.nodes * 10 == nodes)
        .map(other -> String.format(Locale.ROOT, "%.1f times", nanos / other.nanos))
        .findFirst()
        .orElse("");
  }

  private static String duration(double nanos) {
    return nanos < 1000
        ? String.format(Locale.ROOT, "%.0f ns", nanos)
        : String.format(Locale.ROOT, "%.3f ms", nanos / 1e6);
  }
}
