package io.npukit.benchmarks.scale;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.Outcome;
import java.io.IOException;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code scale} subcommand. The tables go to stdout and the progress to stderr. */
@Command(
    name = "scale",
    sortOptions = false,
    description =
        "Runs the plugin with the usual number of pods, replicas and fault codes, and with ten"
            + " times as many. Needs gcc. A missed target does not change the exit status.")
public final class ScaleCommand implements Callable<Integer> {
  /** What there is more of. */
  @SuppressWarnings("ImmutableEnumChecker") // The functions are constructors.
  enum Subject {
    PODS(ManyPods::new),
    REPLICAS(ManyReplicas::new),
    FAULTS(ManyFaultCodes::new);

    private final IntFunction<Load> load;

    Subject(IntFunction<Load> load) {
      this.load = load;
    }
  }

  @Option(
      names = "--only",
      paramLabel = "WHAT",
      split = ",",
      description = "Any of ${COMPLETION-CANDIDATES}; by default all.")
  List<Subject> subjects = List.of(Subject.values());

  @Option(
      names = "--operations",
      paramLabel = "N",
      description = "Operations to count, after as many that do not (${DEFAULT-VALUE}).")
  int operations = 500;

  @Option(
      names = "--idle-seconds",
      paramLabel = "N",
      description = "How long to watch the idle plugins (${DEFAULT-VALUE}).")
  int idleSeconds = 60;

  ScaleCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    if (operations < 1 || idleSeconds < 0) {
      System.err.println("--operations must be 1 or more, and --idle-seconds 0 or more.");
      return 2;
    }
    return Outcome.of(
        cleanup -> {
          List<String> tables = new ArrayList<>();
          for (Subject subject : subjects) {
            try (Cleanup life = cleanup.open(Cleanup::new)) {
              tables.add(compare(subject.load.apply(1), subject.load.apply(Cost.FACTOR), life));
            }
          }
          return String.join("\n", tables);
        });
  }

  private String compare(Load usualLoad, Load tenfoldLoad, Cleanup life)
      throws IOException, URISyntaxException, InterruptedException, TimeoutException {
    System.err.println("Comparing " + usualLoad.size() + " with " + tenfoldLoad.size());
    LoadedNode usual = LoadedNode.start(usualLoad, life);
    LoadedNode tenfold = LoadedNode.start(tenfoldLoad, life);
    List<Cost> costs = new ArrayList<>();
    costs.add(
        new Cost("CPU to start", "ms", usual.startCpu().toMillis(), tenfold.startCpu().toMillis()));
    costs.add(
        new Cost("CPU for each " + usualLoad.operation(), "ms", operate(usual), operate(tenfold)));
    if (idleSeconds > 0) {
      costs.add(idle(usual, tenfold));
    }
    costs.add(new Cost("Resident memory", "MiB", mebibytes(usual), mebibytes(tenfold)));
    StringBuilder table = new StringBuilder(Cost.header(usualLoad, tenfoldLoad));
    costs.forEach(cost -> table.append(cost.row()));
    return table.toString();
  }

  private double operate(LoadedNode node)
      throws IOException, InterruptedException, TimeoutException {
    node.operate(0, operations);
    return node.operate(operations, operations);
  }

  private Cost idle(LoadedNode usual, LoadedNode tenfold) throws IOException, InterruptedException {
    Duration usualBefore = usual.plugin().cpuTime();
    Duration tenfoldBefore = tenfold.plugin().cpuTime();
    Thread.sleep(idleSeconds * 1000L);
    return new Cost(
        "CPU for each idle second",
        "ms",
        usual.plugin().cpuTime().minus(usualBefore).toMillis() / (double) idleSeconds,
        tenfold.plugin().cpuTime().minus(tenfoldBefore).toMillis() / (double) idleSeconds);
  }

  private static double mebibytes(LoadedNode node) throws IOException {
    return node.plugin().residentBytes() / 1048576.0;
  }
}
