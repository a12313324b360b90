package io.npukit.operator.agent;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagValues;
import io.npukit.command.flags.Invocation;
import io.npukit.command.flags.Version;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.operator.agent.facts.SystemFacts;
import io.npukit.operator.agent.probe.CheckProcess;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.Host;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code npu-operator agent} command. */
public final class AgentMain {
  private static final Logger LOG = LoggerFactory.getLogger(AgentMain.class);
  private static final String LOCK = Names.AGENT_FOLDER + "/agent.lock";
  private static final Flag NODE_NAME =
      Flag.string("nodeName", "NAME", "", "The node's name, if not that in NODE_NAME");
  private static final Flag ENTER_HOST =
      Flag.bool(
          "enterHost",
          false,
          "Run the host's programs in its mount namespace, from a pod with hostPID");
  private static final Flag KUBE_CONFIG =
      Flag.string("kubeConfig", "FILE", "", "The credentials, if not the pod's ServiceAccount");

  private AgentMain() {}

  /** Runs until it is killed, which is safe at any moment. */
  public static void main(String[] args) {
    Invocation invocation =
        Invocation.parse(
            "npu-operator agent",
            "Reports this host to its NPUNode, and carries out the operator's orders.",
            List.of(
                NODE_NAME, SharedFlags.HOST_ROOT, ENTER_HOST, KUBE_CONFIG, SharedFlags.TRUST_OWNER),
            args);
    FlagValues values = invocation.values();
    String name =
        values.isGiven(NODE_NAME)
            ? values.text(NODE_NAME)
            : System.getenv().getOrDefault("NODE_NAME", "");
    if (!name.matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")) {
      values.reject(NODE_NAME, "names no node. Give the node's name there, or in NODE_NAME.");
    }
    Path root = SharedFlags.hostRoot(values);
    List<String> checkFlags = new ArrayList<>(List.of("-hostRoot=" + root));
    SharedFlags.trustedOwner(values).ifPresent(uid -> checkFlags.add("-trustOwner=" + uid));
    Optional<Path> kubeConfig = values.givenPath(KUBE_CONFIG);
    invocation.refuseProblems();
    try {
      Credentials credentials =
          Credentials.ofAdmin(kubeConfig, System.getenv())
              .orElseThrow(
                  () ->
                      new IOException(
                          "There are no credentials. Run in a pod, or give -kubeConfig."));
      run(
          values.bool(ENTER_HOST) ? Host.entered(root) : Host.at(root),
          name,
          credentials,
          checkFlags);
    } catch (IOException | CredentialException | InterruptedException e) {
      invocation.fail(e);
    } catch (RuntimeException e) {
      LOG.error("The agent cannot go on", e);
      invocation.fail(e);
    }
  }

  private static void run(Host host, String name, Credentials credentials, List<String> checkFlags)
      throws IOException, InterruptedException {
    // This fails for a folder that is no host, before anything is written to it.
    new SystemFacts(host.files()).bootId();
    host.files().makeFolder(Names.AGENT_FOLDER);
    // This refuses a pipe, which the next line would wait on for ever.
    host.files().text(LOCK);
    try (FileChannel lock =
            FileChannel.open(
                host.files().resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        KubeClient client = KubeClient.connect(credentials)) {
      if (lock.tryLock() == null) {
        LOG.info("Another agent has this host. Waiting for it to end.");
        lock.lock();
      }
      Semaphore wake = new Semaphore(0);
      WatchedNode node = new WatchedNode(client, name, wake::release);
      Agent agent =
          new Agent(
              host,
              node,
              new CheckProcess(CheckMain.class, checkFlags),
              InstantSource.system(),
              wake::release);
      LOG.info("Agent {} of node {} has started.", Version.text(), name);
      node.start();
      while (true) {
        agent.round();
        if (wake.tryAcquire(1, TimeUnit.SECONDS)) {
          wake.drainPermits();
        }
      }
    }
  }
}
