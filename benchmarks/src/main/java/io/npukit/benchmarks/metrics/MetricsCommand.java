package io.npukit.benchmarks.metrics;

import static io.npukit.benchmarks.support.Table.format;
import static io.npukit.benchmarks.support.Table.header;
import static io.npukit.benchmarks.support.Table.millis;
import static io.npukit.benchmarks.support.Table.row;
import static io.npukit.benchmarks.support.Table.verdict;

import io.npukit.benchmarks.support.Outcome;
import io.npukit.benchmarks.support.Samples;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code metrics} subcommand. The table goes to stdout and the progress to stderr. */
@Command(
    name = "metrics",
    sortOptions = false,
    description =
        "Runs the plugin on two simulated A3-16 nodes at once, with metrics and without, and"
            + " compares them. Needs gcc. A missed target does not change the exit status.")
public final class MetricsCommand implements Callable<Integer> {
  private static final int SCRAPE_TARGET_MILLIS = 10;
  private static final int MEMORY_TARGET_MEBIBYTES = 15;
  private static final double CPU_TARGET_PERCENT = 0.5;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Scrapes that do not count, ten a second (${DEFAULT-VALUE}).")
  int warmUp = 600;

  @Option(
      names = "--scrapes",
      paramLabel = "N",
      description = "Scrapes to time (${DEFAULT-VALUE}).")
  int scrapes = 20;

  @Option(
      names = "--period-seconds",
      paramLabel = "N",
      description = "The time between them (${DEFAULT-VALUE}).")
  int periodSeconds = 15;

  MetricsCommand() {}

  @Override
  public Integer call() throws InterruptedException, URISyntaxException {
    if (warmUp < 1 || scrapes < 1 || periodSeconds < 1) {
      System.err.println("--warm-up, --scrapes and --period-seconds must each be 1 or more.");
      return 2;
    }
    return Outcome.of(
        cleanup -> measure(BusyNode.start(cleanup, false), BusyNode.start(cleanup, true)));
  }

  private String measure(BusyNode plain, BusyNode metered)
      throws IOException, InterruptedException, TimeoutException {
    int series = metered.awaitFullPage();
    System.err.println("Warming up with " + warmUp + " scrapes");
    List<Long> cold = scrape(metered, warmUp, 100);
    System.err.println("Timing " + scrapes + " scrapes, " + periodSeconds + " s apart");
    BusyNode.Usage plainBefore = plain.usage();
    BusyNode.Usage before = metered.usage();
    Samples timed = new Samples(scrape(metered, scrapes, periodSeconds * 1000L));
    BusyNode.Usage plainAfter = plain.usage();
    BusyNode.Usage after = metered.usage();

    double mebibytes = after.mebibytes() - plainAfter.mebibytes();
    double percent = after.ownPercentSince(before) - plainAfter.ownPercentSince(plainBefore);
    return format("Simulated %s, a pod on each chip: %,d series\n\n", BusyNode.MACHINE, series)
        + header()
        + row(
            "Scrape with gzip, median",
            scrapes,
            millis(timed.medianMillis()),
            verdict(timed.medianMillis(), SCRAPE_TARGET_MILLIS, "ms"))
        + row("Scrape, 99th percentile", scrapes, millis(timed.percentile99Millis()), "")
        + row(
            "Scrape while warming up, median", warmUp, millis(new Samples(cold).medianMillis()), "")
        + row("Resident memory without metrics", 1, format("%.1f MiB", plainAfter.mebibytes()), "")
        + row(
            "Resident memory that metrics add",
            1,
            format("%.1f MiB", mebibytes),
            verdict(mebibytes, MEMORY_TARGET_MEBIBYTES, "MiB"))
        + row(
            "CPU without metrics, of one core",
            1,
            percent(plainAfter.ownPercentSince(plainBefore)),
            "")
        + row(
            "CPU that metrics add",
            1,
            percent(percent),
            CPU_TARGET_PERCENT + " %: " + (percent <= CPU_TARGET_PERCENT ? "met" : "MISSED"))
        + row(
            "CPU of the simulated hccn_tool besides",
            1,
            percent(after.toolsPercentSince(before)),
            "");
  }

  private static List<Long> scrape(BusyNode node, int count, long pauseMillis)
      throws IOException, InterruptedException {
    List<Long> nanos = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      node.changeReadings();
      Thread.sleep(pauseMillis);
      nanos.add(node.timeScrape());
    }
    return nanos;
  }

  private static String percent(double value) {
    return format("%.2f %%", value);
  }
}
