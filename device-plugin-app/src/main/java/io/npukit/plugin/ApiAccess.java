package io.npukit.plugin;

import io.npukit.bridge.volcano.NodePublisher;
import io.npukit.bridge.volcano.PublishSettings;
import io.npukit.bridge.volcano.Reporter;
import io.npukit.command.flags.UserText;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeEvent;
import io.npukit.metrics.ApiStatus;
import io.npukit.plugin.flags.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** The plugin's way to the API server. Standalone mode can do without it. */
final class ApiAccess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiAccess.class);
  private static final String WITHOUT = "The node is not published, and faults get no Events.";
  private static final long IMPORT_CHECK_MILLIS = 10_000;

  private final Settings settings;
  private final Map<String, String> environment;
  private final String nodeName;
  private Optional<Credentials> credentials = Optional.empty();
  private @Nullable Thread thread;
  private volatile Optional<Publishing> publishing = Optional.empty();

  private record Publishing(KubeClient client, NodePublisher publisher, Instant since) {
    ApiStatus status() {
      Duration silence = Duration.between(publisher.lastSync().orElse(since), Instant.now());
      return new ApiStatus(
          silence.isNegative() ? Duration.ZERO : silence,
          publisher.isWatching(),
          client.credentialsExpiry());
    }
  }

  /** What is done with the API server, until it is closed. */
  interface Use {
    AutoCloseable start(KubeClient client, PublishSettings settings) throws InterruptedException;
  }

  private ApiAccess(Settings settings, Map<String, String> inherited) {
    this.settings = settings;
    this.nodeName = inherited.getOrDefault("NODE_NAME", "").strip();
    this.environment = new HashMap<>(inherited);
    if (nodeName.isEmpty()) {
      // A shell's KUBECONFIG, or the token that every pod gets, was then not meant for us.
      environment.remove("KUBECONFIG");
      environment.remove("KUBERNETES_SERVICE_HOST");
    }
  }

  /**
   * Reads the credentials, from local files alone.
   *
   * @return empty if the plugin is to do without the API server
   * @throws IOException if the credentials that apply cannot be used; no others are tried
   */
  static Optional<ApiAccess> prepare(Settings settings, Map<String, String> environment)
      throws IOException {
    ApiAccess access = new ApiAccess(settings, environment);
    Optional<String> neededBy =
        settings.observeOnly()
            ? Optional.of("-observeOnly")
            : Optional.of("-volcanoType=true")
                .filter(flag -> settings.volcano())
                .or(() -> Optional.of("-dra=true").filter(flag -> settings.dra()));
    if (access.nodeName.isEmpty() && neededBy.isPresent()) {
      throw new IOException(
          neededBy.get()
              + " needs NODE_NAME. Set it to the Node's name, in a pod from spec.nodeName.");
    }
    if (access.nodeName.isEmpty()) {
      boolean meantForUs =
          settings.kubeConfig().isPresent()
              || Files.isDirectory(settings.hostRoot().resolve("etc/mindx-dl/device-plugin"));
      boolean unused = meantForUs && access.findAtStart().isPresent();
      LOG.atLevel(unused ? Level.WARN : Level.INFO).log("NODE_NAME is not set. {}", WITHOUT);
      return Optional.empty();
    }
    try {
      Reporter.checkNodeName(access.nodeName);
    } catch (IllegalArgumentException e) {
      throw new IOException("NODE_NAME is wrong: " + e.getMessage(), e);
    }
    access.credentials = access.findAtStart();
    if (access.credentials.isEmpty() && neededBy.isPresent()) {
      throw new IOException(
          neededBy.get()
              + " needs credentials for the API server. Give the pod a ServiceAccount, import a"
              + " KubeConfig with cert-importer, or name one with -kubeConfig.");
    }
    if (access.credentials.isEmpty()) {
      LOG.info("Waiting for credentials for the API server. {}", WITHOUT);
    }
    return Optional.of(access);
  }

  /** Starts the use in the background, after the head start of what is more urgent. */
  synchronized void start(HeadStart headStart, Use use) {
    thread = new Thread(() -> run(headStart, use), "npukit-api");
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns how the API server answers, once the node is being published. Never blocks. */
  Optional<ApiStatus> status() {
    return publishing.map(Publishing::status);
  }

  private Optional<Credentials> findAtStart() throws IOException {
    if (UserText.looksLikeContent(environment.getOrDefault("KUBECONFIG", ""))) {
      throw new IOException(
          "KUBECONFIG holds what looks like a file's content. Give the file's name.");
    }
    try {
      return find();
    } catch (CredentialException e) {
      if (!e.isVendorFormat() || settings.kubeConfig().isPresent()) {
        throw new IOException(e.getMessage(), e);
      }
      // The vendor's standalone plugin ignores its own import, so a swap must not fail on it.
      LOG.warn("{}", e.getMessage());
      return Optional.empty();
    }
  }

  private Optional<Credentials> find() throws CredentialException {
    return Credentials.find(settings.hostRoot(), settings.kubeConfig(), environment);
  }

  @SuppressWarnings("try") // A use may be any AutoCloseable.
  private void run(HeadStart headStart, Use use) {
    try {
      headStart.await();
      Credentials found = awaitCredentials();
      LOG.info("API access: {}", found.describe());
      try (KubeClient client = KubeClient.connect(found);
          AutoCloseable running =
              use.start(
                  client, Wiring.publishing(settings, new Reporter(nodeName, ownPod(found))))) {
        if (running instanceof NodePublisher publisher) {
          publishing = Optional.of(new Publishing(client, publisher, Instant.now()));
        }
        new CountDownLatch(1).await();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot use the API server", e);
    }
  }

  /** A first import needs no restart. One that does not open no longer stops a running plugin. */
  private Credentials awaitCredentials() throws InterruptedException {
    String complaint = "";
    while (credentials.isEmpty()) {
      Thread.sleep(IMPORT_CHECK_MILLIS);
      try {
        credentials = find();
      } catch (CredentialException e) {
        if (!e.isVendorFormat() && !complaint.equals(e.getMessage())) {
          complaint = String.valueOf(e.getMessage());
          LOG.warn("{}", complaint);
        }
      }
    }
    return credentials.get();
  }

  /** On the host's network a pod has the node's host name, and cannot tell its own. */
  private Optional<KubeEvent.ObjectRef> ownPod(Credentials found) {
    String name = environment.getOrDefault("HOSTNAME", "");
    return found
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
