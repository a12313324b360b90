package io.npukit.benchmarks.volcano;

import static io.npukit.benchmarks.support.Table.format;
import static io.npukit.benchmarks.support.Table.header;
import static io.npukit.benchmarks.support.Table.millis;
import static io.npukit.benchmarks.support.Table.row;
import static io.npukit.benchmarks.support.Table.verdict;

import io.npukit.benchmarks.support.Samples;

/** The figures beside their targets. A target shows only where the run meets its terms. */
final class Report {
  private static final int PUBLICATION_TARGET_MILLIS = 100;
  private static final int IDLE_TARGET_REQUESTS = 1;
  private static final int IDLE_TARGET_SECONDS = 600;
  private static final int MEMORY_TARGET_MEBIBYTES = 110;
  private static final int MEMORY_TARGET_PODS = 250;

  private Report() {}

  static String render(Plan plan, Figures figures) {
    Figures.Idle idle = figures.idle();
    double mebibytes = figures.residentBytes() / (1024.0 * 1024.0);
    return format(
            "Simulated %s server under the %s role, with %,d other pods of %,d bytes\n",
            Rig.MACHINE, plan.roleName(), plan.pods(), figures.podBytes())
        + format(
            "%s, %d CPUs, load average %.2f after the timed phases\n\n",
            System.getProperty("os.arch"),
            Runtime.getRuntime().availableProcessors(),
            figures.load())
        + header()
        + row(
            format("Idle requests a minute, over %,d s", plan.idleSeconds()),
            1,
            format("%.2f", idle.requestsPerMinute()),
            plan.watches() && plan.idleSeconds() >= IDLE_TARGET_SECONDS
                ? verdict(idle.requestsPerMinute(), IDLE_TARGET_REQUESTS, "a minute")
                : "")
        + row("Idle CPU, of one core", 1, format("%.2f %%", 100 * idle.cores()), "")
        + row(
            "API calls that cached pods waited for, in all",
            plan.samples(),
            format("%,d", figures.awaitedCalls()),
            plan.watches() ? verdict((double) figures.awaitedCalls(), 0, "calls") : "")
        + times("Admitting a cached pod", figures.cached(), "")
        + times("Admitting a pod just bound", figures.justBound(), "")
        + publications("Fault to the ConfigMap", figures.faults(), true)
        + publications("Pod's exit to the ConfigMap", figures.exits(), plan.watches())
        + row(
            "Resident memory with metrics, highest reading",
            1,
            format("%,.1f MiB", mebibytes),
            plan.pods() >= MEMORY_TARGET_PODS
                ? verdict(mebibytes, MEMORY_TARGET_MEBIBYTES, "MiB")
                : "")
        + format("\nIdle requests: %s\n", idle.requests().isEmpty() ? "none" : idle.requests());
  }

  private static String publications(String figure, Samples times, boolean hasTarget) {
    String verdict = verdict(times.medianMillis(), PUBLICATION_TARGET_MILLIS, "ms");
    return times(figure, times, hasTarget ? verdict : "");
  }

  private static String times(String figure, Samples times, String target) {
    return row(figure + ", median", times.count(), millis(times.medianMillis()), target)
        + row(figure + ", 99th percentile", times.count(), millis(times.percentile99Millis()), "");
  }
}
