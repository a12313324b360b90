package io.npukit.plugin;

import io.npukit.bridge.volcano.NodePublisher;
import io.npukit.bridge.volcano.Reporter;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeEvent;
import io.npukit.node.LiveNode;
import io.npukit.plugin.flags.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The plugin's optional use of the API server, which comes second to serving the kubelet. */
final class ApiAccess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiAccess.class);
  private static final String WITHOUT = "The Node gets no labels and faults get no Events.";
  private static final long HEAD_START_MILLIS = 5000;
  private static final long CHECK_MILLIS = 100;

  private final Credentials credentials;
  private final Reporter reporter;
  private @Nullable Thread thread;

  private ApiAccess(Credentials credentials, Reporter reporter) {
    this.credentials = credentials;
    this.reporter = reporter;
  }

  /**
   * Reads the credentials, from local files alone.
   *
   * @return empty if the plugin is to do without the API server
   * @throws IOException if the credentials that apply cannot be used; no others are tried
   */
  static Optional<ApiAccess> prepare(Settings settings, Map<String, String> environment)
      throws IOException {
    String nodeName = environment.getOrDefault("NODE_NAME", "").strip();
    Map<String, String> sources = new HashMap<>(environment);
    if (nodeName.isEmpty()) {
      // A shell's KUBECONFIG, or the token that every pod gets, was then not meant for us.
      sources.remove("KUBECONFIG");
      sources.remove("KUBERNETES_SERVICE_HOST");
    }
    Optional<Credentials> found;
    try {
      found = Credentials.find(settings.hostRoot(), settings.kubeConfig(), sources);
    } catch (CredentialException e) {
      if (!e.isVendorFormat() || settings.kubeConfig().isPresent()) {
        throw new IOException(e.getMessage(), e);
      }
      // The vendor's standalone plugin ignores its own import, so a swap must not fail on it.
      LOG.warn("{} {}", e.getMessage(), WITHOUT);
      return Optional.empty();
    }
    if (found.isEmpty()) {
      LOG.info(
          "No {} for the API server. {}",
          nodeName.isEmpty() ? "NODE_NAME" : "credentials",
          WITHOUT);
      return Optional.empty();
    }
    if (nodeName.isEmpty()) {
      LOG.warn("There are credentials for the API server, but NODE_NAME is not set. {}", WITHOUT);
      return Optional.empty();
    }
    try {
      return Optional.of(
          new ApiAccess(
              found.get(), new Reporter(nodeName, ownPod(found.get(), nodeName, environment))));
    } catch (IllegalArgumentException e) {
      throw new IOException("NODE_NAME is wrong: " + e.getMessage(), e);
    }
  }

  /** Starts publishing once the kubelet is served, or has had five seconds to be. */
  synchronized void start(LiveNode node, BooleanSupplier kubeletServed) {
    LOG.info("API access: {}", credentials.describe());
    thread = new Thread(() -> publish(node, kubeletServed), "npukit-api");
    thread.setDaemon(true);
    thread.start();
  }

  @SuppressWarnings("try") // The publisher works on its own threads.
  private void publish(LiveNode node, BooleanSupplier kubeletServed) {
    try {
      // Loading the client takes a core for a while, and after a reboot the first list is urgent.
      for (long waited = 0;
          waited < HEAD_START_MILLIS && !kubeletServed.getAsBoolean();
          waited += CHECK_MILLIS) {
        Thread.sleep(CHECK_MILLIS);
      }
      try (KubeClient client = KubeClient.connect(credentials);
          NodePublisher publisher = NodePublisher.start(node, client, reporter)) {
        new CountDownLatch(1).await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** On the host's network a pod has the node's host name, and cannot tell its own. */
  private static Optional<KubeEvent.ObjectRef> ownPod(
      Credentials credentials, String nodeName, Map<String, String> environment) {
    String name = environment.getOrDefault("HOSTNAME", "");
    return credentials
        .podNamespace()
        .filter(namespace -> !name.isEmpty() && !name.equals(nodeName))
        .map(namespace -> new KubeEvent.ObjectRef("Pod", Optional.of(namespace), name));
  }

  @Override
  public synchronized void close() {
    if (thread != null) {
      thread.interrupt();
    }
  }
}
