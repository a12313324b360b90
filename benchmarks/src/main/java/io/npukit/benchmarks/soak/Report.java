package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.Table.format;

import io.npukit.benchmarks.soak.Footprint.Gauge;

/** A run's figures and its verdict, as text. */
final class Report {
  private static final String COUNT = "| %-52s | %7s |\n";
  private static final String GAUGE = "| %-20s | %12s | %12s | %18s |\n";

  private Report() {}

  static String render(Result result) {
    Plan plan = result.plan();
    StringBuilder text = new StringBuilder();
    text.append(format("A soak of %,d s with the seed %d.\n\n", plan.seconds(), plan.seed()));
    text.append(format(COUNT, "What happened", "Count"));
    text.append(format(COUNT, "-".repeat(52), "------:"));
    for (Count count : Count.values()) {
      text.append(format(COUNT, count.label, format("%,d", result.tally().of(count))));
    }
    text.append('\n').append(render(result.footprint())).append('\n');
    result.violations().forEach(line -> text.append("FAILED: ").append(line).append('\n'));
    if (result.violations().isEmpty()) {
      text.append("PASSED: no chip went to two pods, and no assignment was lost.\n");
    }
    return text.toString();
  }

  private static String render(Footprint footprint) {
    StringBuilder text = new StringBuilder();
    text.append(format(GAUGE, "Median", "Second third", "Last third", "Highest in the run"));
    String rule = "-".repeat(11) + ":";
    text.append(format(GAUGE, "-".repeat(20), rule, rule, "------" + rule));
    for (Gauge gauge : Gauge.values()) {
      text.append(
          format(
              GAUGE,
              gauge.label,
              median(footprint, gauge, 2),
              median(footprint, gauge, 3),
              format("%.0f", footprint.highest(gauge))));
    }
    return text.append(
            format(
                """

                The thirds are those of the last process, which lived %,d s%s.
                The manifest allows %d MiB.
                """,
                footprint.lastLifeSpan().toSeconds(),
                footprint.showsGrowth() ? "" : ": too short to judge its growth",
                footprint.limitMebibytes()))
        .toString();
  }

  private static String median(Footprint footprint, Gauge gauge, int third) {
    String pattern = gauge == Gauge.MEMORY ? "%.1f" : "%.0f";
    return footprint.showsGrowth() ? format(pattern, footprint.median(gauge, third)) : "";
  }
}
