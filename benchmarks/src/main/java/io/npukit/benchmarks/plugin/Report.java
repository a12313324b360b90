package io.npukit.benchmarks.plugin;

import static io.npukit.benchmarks.support.Table.format;
import static io.npukit.benchmarks.support.Table.millis;

import io.npukit.benchmarks.plugin.Figures.Costs;
import io.npukit.benchmarks.support.Samples;
import java.util.List;
import java.util.Map;

/** The figures beside the floor's and their targets. */
final class Report {
  private static final String ROW = "| %-44s | %7s | %10s | %10s | %-22s |\n";
  private static final int FAULT_TARGET_MILLIS = 5;
  private static final int SLOW_FAULT_TARGET_MILLIS = 25;
  private static final int FIRST_ALLOCATE_TARGET_MILLIS = 10;
  private static final double START_TARGET_TIMES = 1.4;
  private static final double ALLOCATE_TARGET_TIMES = 1.2;
  private static final double MEMORY_TARGET_TIMES = 1.15;
  private static final double IDLE_TARGET_PERCENT = 0.2;

  private final StringBuilder text = new StringBuilder();

  private Report() {}

  static String render(List<String> command, Plan plan, Figures figures) {
    Report report = new Report();
    report.heading(command, plan);
    report.faults(figures.faults());
    report.starts(figures);
    report.allocations(figures.plugin(), figures.floor());
    report.footprint(plan, figures.plugin(), figures.floor());
    return report.text.toString();
  }

  private void heading(List<String> command, Plan plan) {
    text.append(format("Command: %s\n", String.join(" ", command)))
        .append(
            format(
                "Simulated %s server; Java %s, %s, %d CPUs; each fault after a random 0 to %,d ms\n\n",
                Rig.MACHINE,
                System.getProperty("java.version"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                plan.phaseMillis()))
        .append(format(ROW, "Figure", "Samples", "Measured", "Floor", "Target"))
        .append(format(ROW, "-".repeat(44), "------:", "---------:", "---------:", "-".repeat(22)));
  }

  private void faults(Samples faults) {
    double median = faults.medianMillis();
    double slow = faults.percentile99Millis();
    row(
        "Driver fault to the kubelet, median",
        faults.count(),
        millis(median),
        "",
        within(median, FAULT_TARGET_MILLIS));
    row(
        "Driver fault, 99th percentile",
        faults.count(),
        millis(slow),
        "",
        within(slow, SLOW_FAULT_TARGET_MILLIS));
  }

  private void starts(Figures figures) {
    Samples floor = figures.floor().starts();
    medians(
        "Start to first device list, median", figures.plugin().starts(), floor, START_TARGET_TIMES);
    for (Map.Entry<String, Samples> mode : figures.otherStarts().entrySet()) {
      medians("The same, " + mode.getKey(), mode.getValue(), floor, START_TARGET_TIMES);
    }
  }

  private void allocations(Costs plugin, Costs floor) {
    double first = plugin.firstAllocations().medianMillis();
    row(
        "First Allocate, a second later, median",
        plugin.firstAllocations().count(),
        millis(first),
        millis(floor.firstAllocations().medianMillis()),
        within(first, FIRST_ALLOCATE_TARGET_MILLIS));
    Samples later = plugin.laterAllocations();
    medians("Later Allocate, median", later, floor.laterAllocations(), ALLOCATE_TARGET_TIMES);
    row(
        "Later Allocate, 99th percentile",
        later.count(),
        millis(later.percentile99Millis()),
        millis(floor.laterAllocations().percentile99Millis()),
        "");
  }

  private void footprint(Plan plan, Costs plugin, Costs floor) {
    row(
        format("Resident memory after %,d Allocate calls", plan.allocations()),
        1,
        format("%,.1f MiB", plugin.residentBytes() / (1024.0 * 1024.0)),
        format("%,.1f MiB", floor.residentBytes() / (1024.0 * 1024.0)),
        times(plugin.residentBytes() / (double) floor.residentBytes(), MEMORY_TARGET_TIMES));
    double percent = 100 * plugin.idleCores();
    row(
        format("Idle CPU over %d s, of one core", plan.idleSeconds()),
        1,
        format("%.2f %%", percent),
        format("%.2f %%", 100 * floor.idleCores()),
        format("%s %%: %s", IDLE_TARGET_PERCENT, verdict(percent, IDLE_TARGET_PERCENT)));
  }

  private void medians(String figure, Samples plugin, Samples floor, double target) {
    row(
        figure,
        plugin.count(),
        millis(plugin.medianMillis()),
        millis(floor.medianMillis()),
        times(plugin.medianMillis() / floor.medianMillis(), target));
  }

  private void row(String figure, int samples, String measured, String floor, String target) {
    text.append(format(ROW, figure, format("%,d", samples), measured, floor, target));
  }

  private static String within(double millis, int target) {
    return format("%d ms: %s", target, verdict(millis, target));
  }

  private static String times(double ratio, double target) {
    return format("%s times: %s, %.2f", target, verdict(ratio, target), ratio);
  }

  private static String verdict(double measured, double target) {
    return measured <= target ? "met" : "MISSED";
  }
}
