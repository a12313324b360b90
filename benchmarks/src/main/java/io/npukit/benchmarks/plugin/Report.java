package io.npukit.benchmarks.plugin;

import static io.npukit.benchmarks.support.Table.format;
import static io.npukit.benchmarks.support.Table.header;
import static io.npukit.benchmarks.support.Table.millis;
import static io.npukit.benchmarks.support.Table.row;
import static io.npukit.benchmarks.support.Table.verdict;

import io.npukit.benchmarks.support.Samples;
import java.util.List;

/** The figures beside their targets. */
final class Report {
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
        + header()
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
}
