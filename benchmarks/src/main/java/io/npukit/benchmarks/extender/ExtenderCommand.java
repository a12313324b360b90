package io.npukit.benchmarks.extender;

import io.npukit.benchmarks.support.Outcome;
import io.npukit.benchmarks.support.Samples;
import io.npukit.benchmarks.support.Table;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code extender} subcommand. */
@Command(
    name = "extender",
    description = {
      "Times the scheduler extender's calls over HTTP, with simulated nodes on a real API server."
          + " Needs what scripts/install-test-tools installs. A missed target does not change the"
          + " exit status."
    })
public final class ExtenderCommand implements Callable<Integer> {
  private static final int MAX = 20_000;
  private static final int TARGET_MILLIS = 20;

  @Option(names = "--nodes", paramLabel = "N", description = "Nodes (${DEFAULT-VALUE}).")
  int nodes = 5000;

  @Option(
      names = "--calls",
      paramLabel = "N",
      description = "Timed calls of each kind, after as many to warm up (${DEFAULT-VALUE}).")
  int calls = 500;

  ExtenderCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    if (nodes < 1 || nodes > MAX || calls < 1 || calls > MAX) {
      System.err.printf("Give --nodes and --calls from 1 to %d.%n", MAX);
      return 2;
    }
    return Outcome.of(cleanup -> render(new Measurement(nodes, cleanup).run(calls)) + "\n");
  }

  private String render(Measurement.Figures figures) {
    return Table.format(
            "%,d nodes, of which %,d have a legal set of 4 chips\n\n", nodes, figures.fitting())
        + Table.header()
        + Table.row("Start until ready", 1, Table.millis((double) figures.start().toMillis()), "")
        + Table.row("Filter, the first call", 1, Table.millis(figures.first().toNanos() / 1e6), "")
        + rows("Filter", figures.filter(), true)
        + rows("Filter, a pod with an init container", figures.filterWithInit(), true)
        + rows("Prioritize", figures.prioritize(), false)
        + Table.row("Resident memory at the end", 1, (figures.residentBytes() >> 20) + " MiB", "");
  }

  private static String rows(String name, Measurement.Series series, boolean hasTarget) {
    Samples times = series.times();
    double median = times.medianMillis();
    String target = hasTarget ? Table.verdict(median, TARGET_MILLIS, "ms") : "";
    double cpu = series.cpu().toNanos() / 1e6 / times.count();
    return Table.row(name + ", median", times.count(), Table.millis(median), target)
        + Table.row(
            "  99th percentile", times.count(), Table.millis(times.percentile99Millis()), "")
        + Table.row("  The extender's CPU time, mean", times.count(), Table.millis(cpu), "");
  }
}
