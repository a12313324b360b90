package io.npukit.benchmarks.plugin;

import java.util.List;
import java.util.Locale;

/** The figures beside their targets, as a Markdown table that also reads well in a terminal. */
final class Report {
  private static final String ROW = "| %-42s | %7s | %11s | %-17s |\n";
  private static final int FAULT_TARGET_MILLIS = 20;
  private static final int START_TARGET_MILLIS = 1300;
  private static final int MEMORY_TARGET_MEBIBYTES = 100;
  private static final int MEMORY_TARGET_CALLS = 2000;

  private Report() {}

  static String render(List<String> command, Plan plan, Figures figures) {
    Samples faults = figures.faults();
    Samples starts = figures.starts();
    Samples first = figures.firstAllocations();
    Samples later = figures.laterAllocations();
    double mebibytes = figures.residentBytes() / (1024.0 * 1024.0);
    return format("Command: %s\n", String.join(" ", command))
        + format(
            "Simulated %s server; %s, %d CPUs; each fault after a random 0 to %,d ms\n\n",
            Rig.MACHINE,
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors(),
            plan.phaseMillis())
        + format(ROW, "Figure", "Samples", "Measured", "Target")
        + format(ROW, "-".repeat(42), "------:", "----------:", "-".repeat(17))
        + row(
            "Driver fault to the kubelet, median",
            faults.count(),
            millis(faults.medianMillis()),
            verdict(faults.medianMillis(), FAULT_TARGET_MILLIS, "ms"))
        + row(
            "Driver fault, 99th percentile",
            faults.count(),
            millis(faults.percentile99Millis()),
            "")
        + row(
            "Start to first device list, median",
            starts.count(),
            millis(starts.medianMillis()),
            verdict(starts.medianMillis(), START_TARGET_MILLIS, "ms"))
        + row("First Allocate, median", first.count(), millis(first.medianMillis()), "")
        + row("Later Allocate, median", later.count(), millis(later.medianMillis()), "")
        + row(
            "Later Allocate, 99th percentile",
            later.count(),
            millis(later.percentile99Millis()),
            "")
        + row(
            format("Resident memory after %,d Allocate calls", plan.allocations()),
            1,
            format("%,.1f MiB", mebibytes),
            plan.allocations() < MEMORY_TARGET_CALLS
                ? ""
                : verdict(mebibytes, MEMORY_TARGET_MEBIBYTES, "MiB"))
        + row(
            format("Idle CPU over %d s, of one core", plan.idleSeconds()),
            1,
            format("%.2f %%", 100 * figures.idleCores()),
            "");
  }

  private static String row(String figure, int samples, String measured, String target) {
    return format(ROW, figure, format("%,d", samples), measured, target);
  }

  private static String millis(double millis) {
    return millis < 100 ? format("%.2f ms", millis) : format("%,.0f ms", millis);
  }

  private static String verdict(double measured, int target, String unit) {
    return format("%,d %s: %s", target, unit, measured <= target ? "met" : "MISSED");
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
