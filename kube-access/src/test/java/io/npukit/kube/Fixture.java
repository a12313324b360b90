package io.npukit.kube;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfigReader;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A host's files, a server, a clock and the log, for one test. */
abstract class Fixture {
  static final String ACCOUNT = "var/run/secrets/kubernetes.io/serviceaccount/";
  static final Duration LONG = Duration.ofHours(1);

  @TempDir Path host;
  @TempDir Path pod;
  final Map<String, String> environment = new HashMap<>();
  volatile Instant now = Instant.now();
  Optional<Path> flag = Optional.empty();
  Duration credentialCheck = LONG;
  Duration deadline = Duration.ofSeconds(60);
  Duration watchLife = LONG;
  Duration watchSilence = LONG;
  Duration watchRetry = LONG;
  Duration refreshGap = Duration.ZERO;
  Duration eventWindow = Duration.ZERO;
  FakeServer server;
  CapturedLog log;
  KubeClient client;

  @BeforeEach
  void startServer() throws Exception {
    log = new CapturedLog();
    server = new FakeServer(Identity.loopbackServer());
  }

  @AfterEach
  void stopAll() {
    if (client != null) {
      client.close();
    }
    server.close();
    log.close();
  }

  static ConditionFactory patiently() {
    return Awaitility.await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(10));
  }

  static List<Thread> ourThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("kube-"))
        .toList();
  }

  Optional<Credentials> find() throws CredentialException {
    return Credentials.find(new Sources(host, pod, flag, environment));
  }

  void connect() throws CredentialException {
    client =
        KubeClient.connect(
            find().orElseThrow(),
            new Timing(
                () -> now,
                credentialCheck,
                deadline,
                watchLife,
                watchSilence,
                watchRetry,
                refreshGap,
                eventWindow,
                () -> Backoff.between(Duration.ofMillis(5), Duration.ofMillis(50))));
  }

  void connectAsPod() throws Exception {
    mountToken("pod-token");
    connect();
  }

  void mountToken(String token) throws Exception {
    environment.put("KUBERNETES_SERVICE_HOST", "127.0.0.1");
    environment.put("KUBERNETES_SERVICE_PORT", Integer.toString(server.port()));
    write(pod.resolve(ACCOUNT + "ca.crt"), server.identity.certificatePem());
    write(pod.resolve(ACCOUNT + "token"), token + "\n");
  }

  Path kubeConfig(String name, String user) throws Exception {
    return kubeConfig(name, user, server.identity, "");
  }

  Path kubeConfig(String name, String user, Identity authority, String moreOfCluster)
      throws Exception {
    return write(
        host.resolve(name),
        """
        apiVersion: v1
        kind: Config
        current-context: test
        contexts: [{name: test, context: {cluster: test, user: test}}]
        users: [{name: test, user: {%s}}]
        clusters:
        - name: test
          cluster:
            server: https://127.0.0.1:%d
            certificate-authority-data: %s
            %s
        """
            .formatted(
                user, server.port(), Identity.base64(authority.certificatePem()), moreOfCluster));
  }

  KubeConfigStore store() {
    return new KubeConfigStore(Vault.builder(host).build(), host);
  }

  void importUser(String user) throws Exception {
    store().save(KubeConfigReader.builder().build().read(kubeConfig("to-import", user)));
  }

  KubeException failureOfGet() {
    return catchThrowableOfType(KubeException.class, () -> client.get("/api"));
  }

  FakeServer.Seen request() throws KubeException {
    client.get("/api");
    return server.last();
  }

  static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Path draft = Files.writeString(file.resolveSibling("draft"), text);
    return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }
}
