package io.npukit.cli.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.npukit.cli.text.Terminal;
import io.npukit.command.control.Messages;
import io.npukit.command.control.Status;
import io.npukit.command.flags.UserText;
import io.npukit.plugin.flags.CommandLine;
import io.npukit.plugin.flags.Outcome;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code npukit doctor}. */
@Command(
    name = "doctor",
    showEndOfOptionsDelimiterInUsageHelp = true,
    description = "Checks this node, changes nothing, and says what to do about each finding.")
public final class DoctorCommand implements Callable<Integer> {
  private static final int FAILED = 1;
  private static final int LONGEST_TIMEOUT = 600;

  private final OutputStream out;
  private final Optional<Surroundings> surroundings;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = {"--hostRoot", "-hostRoot"},
      paramLabel = "DIR",
      description = "Where the host's / is.")
  private @Nullable String hostRoot;

  @Option(
      names = {"--stateDir", "-stateDir"},
      paramLabel = "DIR",
      description = "The plugin's state folder.")
  private @Nullable String stateDir;

  @Option(
      names = {"--kubeConfig", "-kubeConfig"},
      paramLabel = "FILE",
      description = "The plugin's sealed or plain KubeConfig.")
  private @Nullable String kubeConfig;

  @Option(
      names = {"--trustOwner", "-trustOwner"},
      paramLabel = "USER",
      description = "A name or uid, besides root, that may own libdcmi.so.")
  private @Nullable String trustOwner;

  @Option(names = "--json", description = "Print one line of JSON, for scripts.")
  private boolean json;

  @Option(
      names = "--bundle",
      paramLabel = "FILE",
      description = "Also write a support bundle without secrets, as a new zip file.")
  private @Nullable Path bundle;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description = "How long the driver may take to start. By default 30.")
  private int timeout = 30;

  @Parameters(
      paramLabel = "COMMAND",
      description = "The plugin's command line, ours or the vendor's: as words, or as one string.")
  private List<String> line = new ArrayList<>();

  /** Creates the command. */
  public DoctorCommand(OutputStream out) {
    this(out, Optional.empty());
  }

  DoctorCommand(OutputStream out, Optional<Surroundings> surroundings) {
    this.out = out;
    this.surroundings = surroundings;
  }

  @Override
  public Integer call() throws InterruptedException {
    List<String> options = options();
    Optional<PluginLine> given = pluginLine();
    try {
      Surroundings world =
          surroundings.isPresent() ? surroundings.get() : Surroundings.ofThisProcess();
      return examine(Patient.of(options, given, world, Duration.ofSeconds(timeout)), world);
    } catch (IOException e) {
      Terminal.complain(requireNonNull(spec), HostFiles.explain(e));
      return FAILED;
    }
  }

  private int examine(Patient patient, Surroundings world)
      throws IOException, InterruptedException {
    Future<PluginFacts> plugin = Background.start("plugin-facts", () -> PluginFacts.ask(patient));
    Future<DriverFacts> driver =
        Background.start(
            "driver-facts", () -> DriverSearch.run(patient, plugin.get(), world.driver()));
    Duration patience = patient.timeout().multipliedBy(2).plus(DriverProcess.GRACE).plusSeconds(5);
    Report report =
        Report.of(patient, Examination.run(Examination.checks(patient, plugin, driver), patience));
    Terminal.print(out, json ? List.of(Messages.write(report)) : report.text());
    if (bundle != null) {
      try {
        Bundle.write(bundle, patient, report, statusIfKnown(plugin));
      } catch (IOException e) {
        throw new IOException(
            "Cannot write the bundle: %s Name a new file in a writable folder with room"
                .formatted(HostFiles.explain(e)),
            e);
      }
      Terminal.complain(
          requireNonNull(spec),
          "Wrote " + bundle + ". It names pods and paths, so read it before you share it.");
    }
    return report.problems() == 0 ? ExitCode.OK : FAILED;
  }

  private static Optional<Status> statusIfKnown(Future<PluginFacts> plugin)
      throws InterruptedException {
    try {
      return plugin.get(0, NANOSECONDS).status();
    } catch (ExecutionException | TimeoutException alreadyReported) {
      return Optional.empty();
    }
  }

  /** Returns the options that stand for the plugin's flags, as such, once all are checked. */
  private List<String> options() {
    if (timeout < 1 || timeout > LONGEST_TIMEOUT) {
      throw usage("--timeout takes 1 to " + LONGEST_TIMEOUT + " seconds.");
    }
    if (bundle != null && bundle.toString().isBlank()) {
      throw usage("--bundle is empty. Name a new file, such as npukit.zip.");
    }
    if (bundle != null && (bundle.toFile().exists() || Files.isSymbolicLink(bundle))) {
      throw usage(bundle + " exists, and a bundle overwrites nothing. Name a new file.");
    }
    if (hostRoot != null && !new File(hostRoot).isDirectory()) {
      throw usage("-hostRoot=" + UserText.show(hostRoot) + " is not a folder.");
    }
    List<String> flags =
        Stream.of(
                flag("hostRoot", hostRoot),
                flag("stateDir", stateDir),
                flag("kubeConfig", kubeConfig),
                flag("trustOwner", trustOwner))
            .flatMap(Optional::stream)
            .toList();
    if (CommandLine.parse(flags, List.of()) instanceof Outcome.Invalid invalid) {
      throw usage(String.join(" ", invalid.problems()));
    }
    return flags;
  }

  private Optional<PluginLine> pluginLine() {
    try {
      return line.isEmpty() ? Optional.empty() : Optional.of(PluginLine.of(line));
    } catch (IllegalArgumentException e) {
      throw usage(String.valueOf(e.getMessage()));
    }
  }

  private static Optional<String> flag(String name, @Nullable String value) {
    return Optional.ofNullable(value).map(given -> "-" + name + "=" + given);
  }

  private ParameterException usage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}
