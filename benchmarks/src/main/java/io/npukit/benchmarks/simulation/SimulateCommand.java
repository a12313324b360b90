package io.npukit.benchmarks.simulation;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The {@code simulate} subcommand. */
@Command(
    name = "simulate",
    sortOptions = false,
    description =
        "Offers the same seeded jobs to both placement policies, and prints how much each refuses.")
public final class SimulateCommand implements Callable<Integer> {
  /** The policies were tuned on seeds below 100. */
  static final long REPORTED_SEED = 1001;

  static final int RUNS = 3;

  @Option(names = "--all", description = "Run every mix of sizes at 70, 85 and 100 percent load.")
  boolean all;

  @Option(names = "--runs", paramLabel = "N", description = "Runs to average (${DEFAULT-VALUE}).")
  int runs = RUNS;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "The first run's seed; the others count up (${DEFAULT-VALUE}).")
  long seed = REPORTED_SEED;

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Also write the standard workloads as an SVG chart.")
  @Nullable Path chart;

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  CommandSpec spec;

  @Override
  public Integer call() {
    if (runs < 2) {
      throw new ParameterException(
          spec.commandLine(), "--runs must be 2 or more to show the noise, got " + runs);
    }
    PrintWriter out = spec.commandLine().getOut();
    out.println(
        "| Machine | Mix | Load | Damaged nodes | Chips refused, `vendor` | `compact`"
            + " | Difference, standard error | Largest jobs refused, `vendor` | `compact` |");
    out.println("|---|---|--:|--:|--:|--:|--:|--:|--:|");
    List<Comparison> standard = new ArrayList<>();
    for (Workload workload : all ? Workload.all() : Workload.standard()) {
      Comparison comparison = Comparison.run(workload, seed, runs);
      out.println(row(comparison));
      out.flush();
      if (workload.isStandard()) {
        standard.add(comparison);
      }
    }
    return chart == null ? 0 : write(chart, Chart.draw(standard));
  }

  private int write(Path file, String svg) {
    try {
      Files.writeString(file, svg);
      return 0;
    } catch (IOException e) {
      spec.commandLine()
          .getErr()
          .println("Cannot write the chart (" + e + "). Name a file in a writable folder.");
      return 1;
    }
  }

  static String row(Comparison comparison) {
    Workload workload = comparison.workload();
    return String.format(
        Locale.ROOT,
        "| `%s` | %s | %d%% | %d | %.1f%% | %.1f%% | %+.2f, %.2f | %.1f%% | %.1f%% |",
        workload.mix().machine(),
        workload.mix().name(),
        workload.loadPercent(),
        workload.damagedNodes(),
        comparison.vendor().chips(),
        comparison.compact().chips(),
        comparison.difference(),
        comparison.noise(),
        comparison.vendor().largestJobs(),
        comparison.compact().largestJobs());
  }
}
