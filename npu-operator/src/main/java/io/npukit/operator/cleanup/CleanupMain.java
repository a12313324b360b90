package io.npukit.operator.cleanup;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagHelp;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.GoFlagParser;
import io.npukit.command.flags.Version;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code npu-operator cleanup} command. */
public final class CleanupMain {
  private static final Logger LOG = LoggerFactory.getLogger(CleanupMain.class);
  private static final String PROGRAM = "npu-operator cleanup";
  private static final Flag KUBE_CONFIG =
      Flag.string(
          "kubeConfig",
          "FILE",
          "",
          "In place of KUBECONFIG, ~/.kube/config or the pod's ServiceAccount");
  private static final Flag NAMESPACE =
      Flag.string("namespace", "NAME", "", "The operator's namespace; in a pod, that pod's");
  private static final Flag FORCE =
      Flag.bool(
          "force",
          false,
          "Go on although a node's install or reboot has not been validated, and wait for no pod to end");
  // Helm waits five minutes for a hook.
  private static final Flag TIMEOUT =
      Flag.integer("timeout", 240, 1, 86_400, "Seconds after which it gives up");
  private static final Flag VERSION = Flag.bool("version", false, "Print the version, and exit");
  private static final List<Flag> FLAGS = List.of(KUBE_CONFIG, NAMESPACE, FORCE, TIMEOUT, VERSION);

  private CleanupMain() {}

  /** Exits with status 0 once all is gone, 1 if it refuses or fails, and 2 for bad flags. */
  public static void main(String[] args) throws InterruptedException {
    System.exit(run(List.of(args)));
  }

  static int run(List<String> args) throws InterruptedException {
    GoFlagParser.Parsed parsed = GoFlagParser.parse(FLAGS, args);
    FlagValues values = new FlagValues(parsed);
    if (parsed.help()) {
      StringBuilder help =
          new StringBuilder(
              """
              Usage: npu-operator cleanup [flags]
              Deletes every NPUPool and the NPUCluster, and what the operator has deployed for them.
              Drivers stay.

              """);
      FlagHelp.describe(help, FLAGS);
      System.out.print(help);
      return 0;
    } else if (parsed.problems().isEmpty() && values.bool(VERSION)) {
      System.out.println("npu-operator version: " + Version.text());
      return 0;
    }
    Optional<Path> kubeConfig = values.givenPath(KUBE_CONFIG);
    boolean force = values.bool(FORCE);
    Duration timeout = Duration.ofSeconds(values.number(TIMEOUT));
    String given = values.text(NAMESPACE);
    if (!given.matches("([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?")) {
      values.reject(NAMESPACE, "is no namespace. Name the one that the operator runs in.");
    }
    if (!values.problems().isEmpty()) {
      return refuse(values.problems());
    }
    try {
      Optional<Credentials> credentials = Credentials.ofAdmin(kubeConfig, System.getenv());
      if (credentials.isEmpty()) {
        return refuse(List.of("There are no credentials for the API server. Give -kubeConfig."));
      }
      Optional<String> namespace =
          given.isEmpty() ? credentials.get().podNamespace() : Optional.of(given);
      if (namespace.isEmpty()) {
        return refuse(List.of("Outside a pod, -namespace must name the operator's namespace."));
      }
      LOG.info("Cleaning up namespace {}. {}", namespace.get(), credentials.get().describe());
      try (KubeClient client = KubeClient.connect(credentials.get())) {
        new Cleanup(client, namespace.get(), force, timeout).run();
      }
      return 0;
    } catch (CredentialException | Cleanup.UnfinishedException e) {
      LOG.error("{}", e.getMessage());
      return 1;
    }
  }

  private static int refuse(List<String> problems) {
    problems.forEach(problem -> System.err.println(PROGRAM + ": " + problem));
    System.err.println("Run " + PROGRAM + " -h for the list of flags.");
    return 2;
  }
}
