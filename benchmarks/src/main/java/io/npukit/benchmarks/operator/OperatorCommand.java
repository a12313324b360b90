package io.npukit.benchmarks.operator;

import io.npukit.benchmarks.support.Outcome;
import io.npukit.benchmarks.support.Table;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code operator} subcommand. */
@Command(
    name = "operator",
    description = {
      "Measures the operator with simulated nodes in 10 pools, on a real API server with an audit"
          + " log. Needs what scripts/install-test-tools installs. A missed target does not change"
          + " the exit status."
    })
public final class OperatorCommand implements Callable<Integer> {
  private static final int MAX_NODES = 5000;

  @Option(
      names = "--nodes",
      paramLabel = "N",
      split = ",",
      description = "The size of each cluster to measure (${DEFAULT-VALUE}).")
  List<Integer> sizes = List.of(100, 1000);

  OperatorCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    if (sizes.stream().anyMatch(size -> size < 2 || size > MAX_NODES)) {
      System.err.printf("--nodes=%s is refused. Give sizes from 2 to %d.%n", sizes, MAX_NODES);
      return 2;
    }
    for (int size : sizes) {
      int status = Outcome.of(cleanup -> render(new Measurement(size, cleanup).run()) + "\n");
      if (status != 0) {
        return status;
      }
    }
    return 0;
  }

  private static String render(Measurement.Figures figures) {
    double mebibytes = figures.residentBytes() / (double) (1 << 20);
    return Table.format("%,d nodes in %d pools\n\n", figures.nodes(), Population.POOLS)
        + Table.header()
        + time("Start until every status is written", figures.written())
        + time("Start until every status says Ready", figures.ready())
        + Table.row(
            "Resident memory, highest reading",
            1,
            Table.format("%.0f MiB", mebibytes),
            Table.verdict(mebibytes, 400, "MiB"))
        + "\nAPI calls when a chip falls silent: "
        + figures.callsForSilentChip()
        + "\nAPI calls when a node turns NotReady: "
        + figures.callsForOutage()
        + "\n";
  }

  private static String time(String figure, Duration time) {
    double seconds = time.toMillis() / 1e3;
    return Table.row(figure, 1, Table.format("%.1f s", seconds), Table.verdict(seconds, 60, "s"));
  }
}
