package io.npukit.cli.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.npukit.cli.cluster.ClusterReader;
import io.npukit.cli.text.Redaction;
import io.npukit.cli.text.Terminal;
import io.npukit.command.control.Messages;
import io.npukit.command.flags.UserText;
import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Installation;
import io.npukit.operator.plan.BadInputException;
import io.npukit.operator.plan.Plan;
import io.npukit.operator.plan.Planner;
import io.npukit.operator.plan.Proposal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code npukit plan}. */
@Command(
    name = "plan",
    description =
        "Shows what the operator would do about new NPUPools or settings. Changes nothing.")
public final class PlanCommand implements Callable<Integer> {
  private static final int FAILED = 1;
  private static final int MOST_PROBLEMS = 100;

  private final InputStream in;
  private final OutputStream out;

  @Spec private @Nullable CommandSpec spec;

  @Option(
      names = {"-f", "--filename"},
      paramLabel = "FILE",
      description = "NPUPools or the NPUCluster, as for kubectl apply. - is standard input.")
  private List<String> files = new ArrayList<>();

  @Option(names = "--delete-pool", paramLabel = "NAME", description = "A pool to delete.")
  private List<String> deletions = new ArrayList<>();

  @Option(names = "--images", description = "Print only the images that a mirror needs.")
  private boolean images;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORM",
      description = "text, or json for one line of JSON.")
  private String output = "text";

  @Option(names = "--json", description = "The same as --output json.")
  private boolean json;

  @Option(
      names = {"--kubeConfig", "-kubeConfig", "--kubeconfig"},
      paramLabel = "FILE",
      description = "By default KUBECONFIG, or else ~/.kube/config.")
  private @Nullable String kubeConfig;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAME",
      description = "The operator's namespace. By default that of its Deployment.")
  private @Nullable String namespace;

  @Option(
      names = "--operator-image",
      paramLabel = "IMAGE",
      description = "The operator's image. By default that of its Deployment.")
  private @Nullable String operatorImage;

  /** Creates the command, on the given standard input and output. */
  public PlanCommand(InputStream in, OutputStream out) {
    this.in = in;
    this.out = out;
  }

  @Override
  public Integer call() {
    checkOptions();
    Proposal proposal = new Proposal();
    files.forEach(file -> read(file, proposal));
    deletions.forEach(proposal::deletePool);
    try (KubeClient client =
        KubeClient.connect(
            ClusterReader.credentials(Optional.ofNullable(kubeConfig), System.getenv()))) {
      return print(Planner.plan(client, hints(), proposal, Instant.now(), this::tell));
    } catch (BadInputException e) {
      tellSome(e.problems());
      return ExitCode.USAGE;
    } catch (IOException e) {
      tellSome(proposal.problems());
      tell(String.valueOf(e.getMessage()));
      return proposal.problems().isEmpty() ? FAILED : ExitCode.USAGE;
    }
  }

  private void checkOptions() {
    require(output.matches("(?i)text|json"), "--output is neither text nor json.");
    require(!images || !isJson(), "--images prints lines. For JSON leave it out, and read images.");
    require(files.indexOf("-") == files.lastIndexOf("-"), "Standard input can be read only once.");
    require(
        namespace == null || namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"),
        "--namespace is no namespace's name. Use lower-case letters, digits and '-'.");
    require(
        operatorImage == null || operatorImage.matches("[A-Za-z0-9][A-Za-z0-9._/:@-]{0,511}"),
        "--operator-image is no image's reference. Write it as name:tag.");
  }

  private void require(boolean holds, String complaint) {
    if (!holds) {
      throw new ParameterException(requireNonNull(spec).commandLine(), complaint);
    }
  }

  private boolean isJson() {
    return json || output.equalsIgnoreCase("json");
  }

  private void read(String file, Proposal proposal) {
    String name = file.equals("-") ? "Standard input" : UserText.show(file);
    try {
      if (file.equals("-")) {
        proposal.add(name, in);
      } else if (Files.isDirectory(Path.of(file))) {
        proposal.refuse(name, "It is a folder. Name each of its files with -f.");
      } else {
        try (InputStream content = Files.newInputStream(Path.of(file))) {
          proposal.add(name, content);
        }
      }
    } catch (NoSuchFileException | InvalidPathException e) {
      proposal.refuse(name, "There is no such file. Check its name.");
    } catch (AccessDeniedException e) {
      proposal.refuse(name, "This user may not read it. Check its mode.");
    } catch (IOException e) {
      proposal.refuse(name, "It cannot be read. " + UserText.show(String.valueOf(e.getMessage())));
    }
  }

  private Planner.Hints hints() {
    String version = PlanCommand.class.getPackage().getImplementationVersion();
    return new Planner.Hints(
        Optional.ofNullable(namespace),
        Optional.ofNullable(operatorImage),
        new Installation(
            "npukit-system", "npukit:" + requireNonNullElse(version, "unpackaged"), ""));
  }

  private int print(Plan plan) throws IOException {
    if (!images) {
      Terminal.print(out, isJson() ? List.of(Messages.write(plan)) : PlanText.of(plan));
      return ExitCode.OK;
    }
    Terminal.print(out, plan.images());
    tellSome(plan.imageGaps());
    return plan.imageGaps().isEmpty() ? ExitCode.OK : FAILED;
  }

  private void tellSome(List<String> problems) {
    problems.stream().limit(MOST_PROBLEMS).forEach(this::tell);
    if (problems.size() > MOST_PROBLEMS) {
      tell("There are %d more problems.".formatted(problems.size() - MOST_PROBLEMS));
    }
  }

  private void tell(String message) {
    Terminal.complain(requireNonNull(spec), Redaction.apply(message));
  }
}
