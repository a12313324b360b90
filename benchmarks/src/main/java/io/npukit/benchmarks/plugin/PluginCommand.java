package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.floor.Floor;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.Outcome;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code plugin} subcommand. The table goes to stdout and the progress to stderr. */
@Command(
    name = "plugin",
    sortOptions = false,
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = {
      "Measures a device plugin from outside, between a simulated libdcmi.so (910-8) and a"
          + " stand-in kubelet, in turns with a bare plugin on the same JVM."
          + " Needs gcc. A missed target does not change the exit status."
    })
public final class PluginCommand implements Callable<Integer> {
  @Option(names = "--starts", paramLabel = "N", description = "Starts to time (${DEFAULT-VALUE}).")
  int starts = 9;

  @Option(
      names = "--allocations",
      paramLabel = "N",
      description = "Allocate calls before memory is read (${DEFAULT-VALUE}).")
  int allocations = 2000;

  @Option(
      names = "--idle-seconds",
      paramLabel = "N",
      description = "How long to watch the idle plugin's CPU (${DEFAULT-VALUE}).")
  int idleSeconds = 30;

  @Option(names = "--faults", paramLabel = "N", description = "Faults to time (${DEFAULT-VALUE}).")
  int faults = 200;

  @Option(
      names = "--phase-millis",
      paramLabel = "N",
      description =
          "Each fault comes after a random wait of up to this long. For a plugin that polls, give"
              + " its period (250; with a COMMAND, 5000).")
  @Nullable Integer phaseMillis;

  @Option(
      names = "--timeout-seconds",
      paramLabel = "N",
      description = "The longest wait for any one answer (${DEFAULT-VALUE}).")
  int timeoutSeconds = 60;

  @Option(
      names = "--host-root",
      paramLabel = "DIR",
      description =
          "A fixed folder in place of a new temporary one for each start. For a plugin whose paths"
              + " are compiled in: let COMMAND mount it or chroot to it. Refused if it is / or a"
              + " kubelet's.")
  @Nullable Path hostRoot;

  @Option(names = "--chart", paramLabel = "FILE", description = "Also draw the figures, in SVG.")
  @Nullable Path chart;

  @Parameters(
      paramLabel = "COMMAND",
      description =
          "Another plugin and its arguments, in place of npukit's launcher. {root} becomes the"
              + " host root, and {driver} the folder of libdcmi.so, which is on LD_LIBRARY_PATH.")
  List<String> command = new ArrayList<>();

  PluginCommand() {}

  @Override
  public Integer call() throws InterruptedException, URISyntaxException {
    int defaultPhase = command.isEmpty() ? 250 : 5000;
    Plan plan =
        new Plan(
            starts,
            allocations,
            idleSeconds,
            faults,
            phaseMillis == null ? defaultPhase : phaseMillis,
            timeoutSeconds);
    List<String> problems = new ArrayList<>(plan.problems());
    if (!command.isEmpty()
        && hostRoot == null
        && command.stream().noneMatch(word -> word.contains("{root}"))) {
      problems.add(
          "The command would look for this machine's own kubelet."
              + " Pass it {root}, or name the folder that it uses with --host-root.");
    }
    if (!problems.isEmpty()) {
      problems.forEach(System.err::println);
      return 2;
    }
    return Outcome.of(
        cleanup -> {
          SimulatedLibrary driver = cleanup.open(() -> SimulatedLibrary.create(Rig.MACHINE));
          List<String> measured =
              command.isEmpty() ? OwnLauncher.command("{root}", driver) : command;
          Rig.Setup setup = new Rig.Setup(driver, Duration.ofSeconds(timeoutSeconds));
          Measurement measurement = new Measurement(plan, setup, cleanup, System.err);
          Subject plugin = Subject.plain("plugin", measured, Optional.ofNullable(hostRoot));
          // A command that cannot serve fails before the floor is built.
          measurement.serveOnce(plugin);
          Floor floor = Floor.in(cleanup.open(HostRoot::createTemporary).path());
          measurement.serveOnce(Subject.plain("floor", floor.training("{root}"), Optional.empty()));
          Figures figures =
              measurement.run(
                  plugin,
                  Subject.plain("floor", floor.archived("{root}"), Optional.empty()),
                  command.isEmpty() ? Modes.of(measured, cleanup) : List.of());
          if (chart != null) {
            Files.writeString(chart, Chart.draw(figures));
          }
          return Report.render(measured, plan, figures);
        });
  }
}
