package io.npukit.operator;

import io.npukit.command.flags.Invocation;
import io.npukit.command.flags.Version;
import io.npukit.command.logging.Logging;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Installation;
import java.io.IOException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code npu-operator} command. */
public final class OperatorMain {
  private static final Logger log = LoggerFactory.getLogger(OperatorMain.class);
  private static final String PURPOSE =
      "Keeps the drivers, the runtime and the device plugin of a cluster's NPU nodes.\n"
          + "Its other programs, each with -h: npu-operator agent|check|discover|pack-driver|cleanup";

  private OperatorMain() {}

  /** Runs until it is ended, which is safe at any moment. */
  public static void main(String[] args) {
    Invocation invocation = Invocation.parse("npu-operator", PURPOSE, OperatorSettings.FLAGS, args);
    OperatorSettings settings = OperatorSettings.read(invocation.values());
    invocation.refuseProblems();
    // With a thread gone, a node could wait for ever. A restart costs nothing.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, e) -> {
          Logging.critical(log, "Stopping, because the thread " + thread.getName() + " failed.", e);
          Runtime.getRuntime().halt(1);
        });
    try {
      Operator operator = operator(settings);
      Runtime.getRuntime().addShutdownHook(new Thread(operator::stop, "stop"));
      operator.start(
          () -> invocation.fail(new IOException("The Lease could not be renewed in time.")));
    } catch (IOException | CredentialException | InterruptedException e) {
      invocation.fail(e);
    }
  }

  private static Operator operator(OperatorSettings settings)
      throws IOException, CredentialException {
    Credentials credentials =
        Credentials.ofAdmin(settings.kubeConfig(), System.getenv())
            .orElseThrow(
                () ->
                    new IOException(
                        "There are no credentials. Run in a pod, or give -kubeConfig."));
    String namespace =
        Optional.of(settings.namespace())
            .filter(given -> !given.isEmpty())
            .or(credentials::podNamespace)
            .orElseThrow(
                () -> new IOException("Outside a pod, give -namespace for the workloads."));
    log.info(
        "npu-operator {} is starting in {}. {}", Version.text(), namespace, credentials.describe());
    return new Operator(
        KubeClient.connect(credentials),
        new Installation(namespace, settings.image(), settings.deployment()),
        settings,
        System.getenv().getOrDefault("HOSTNAME", "npu-operator"));
  }
}
