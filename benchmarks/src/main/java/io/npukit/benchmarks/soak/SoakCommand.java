package io.npukit.benchmarks.soak;

import io.npukit.benchmarks.support.Outcome;
import io.npukit.benchmarks.support.OwnLauncher;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code soak} subcommand. The figures go to stdout and the progress to stderr. */
@Command(
    name = "soak",
    sortOptions = false,
    description = {
      "Churns pods through the packaged plugin, as an unprivileged user in Volcano mode, while it"
          + " is killed and its kubelet, API server, driver and disk fail. Needs util-linux"
          + " and what scripts/install-test-tools installs. Exits with 3 if the plugin breaks a"
          + " rule or the run falls short."
    })
public final class SoakCommand implements Callable<Integer> {
  private static final int FAILED = 3;
  private static final String MANIFEST = "deploy/manifests/device-plugin-volcano-v0.1.0.yaml";
  private static final Pattern LIMIT = Pattern.compile("limits:\\s+memory: (\\d+)Mi");

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long the stress lasts (${DEFAULT-VALUE}).")
  int seconds = 1800;

  @Option(
      names = "--pods",
      paramLabel = "N",
      description = "The fewest pods that must get their chips (${DEFAULT-VALUE}).")
  int pods = 5000;

  @Option(
      names = "--kills",
      paramLabel = "N",
      description = "Kills of the plugin, all in the first half (${DEFAULT-VALUE}).")
  int kills = 200;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Seeds every choice, though not the races between them (${DEFAULT-VALUE}).")
  long seed = 1;

  @Option(names = "--chart", paramLabel = "FILE", description = "Write an SVG chart of the run.")
  @Nullable Path chart;

  SoakCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    Plan plan = new Plan(seconds, pods, kills, seed);
    List<String> problems = plan.problems();
    if (!problems.isEmpty()) {
      problems.forEach(System.err::println);
      return 2;
    }
    AtomicBoolean failed = new AtomicBoolean();
    int status =
        Outcome.of(
            cleanup -> {
              writeChart("");
              Result result = Soak.run(plan, memoryLimit(), cleanup, System.err);
              failed.set(!result.violations().isEmpty());
              writeChart(Timeline.draw(result));
              return Report.render(result);
            });
    return failed.get() ? FAILED : status;
  }

  /** Also called before the run, so that a bad path does not cost its figures. */
  private void writeChart(String svg) throws IOException {
    if (chart != null) {
      try {
        Files.writeString(chart, svg);
      } catch (IOException e) {
        throw new IOException("--chart=" + chart + " cannot be written: " + e, e);
      }
    }
  }

  private static int memoryLimit() throws IOException, URISyntaxException {
    Matcher limit = LIMIT.matcher(Files.readString(OwnLauncher.built(MANIFEST)));
    if (!limit.find()) {
      throw new IOException(MANIFEST + " sets no limit on memory in Mi.");
    }
    return Integer.parseInt(limit.group(1));
  }
}
