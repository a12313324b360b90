package io.npukit.e2e.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfigReader;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import io.npukit.kube.Credentials;
import io.npukit.kube.EventRecorder;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeEvent;
import io.npukit.kube.KubeException;
import io.npukit.kube.Watch;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library against a real API server, through its public API alone. */
class KubeAccessIT {
  private static final String ACCOUNT = "var/run/secrets/kubernetes.io/serviceaccount";
  private static final String CONFIG_MAPS = "/api/v1/namespaces/default/configmaps";
  private static final Duration RARELY = Duration.ofHours(1);

  private static ControlPlane plane;
  @TempDir Path root;

  @BeforeAll
  static void start() {
    plane = ControlPlane.start();
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  @Test
  void aRotatedTokenTakesOverWithoutAFailedRequest() throws Exception {
    try (KubeClient client = connectAsPod("rotating")) {
      JsonElement first = whoAmI(client).get("uid");
      // A new account of the same name makes the server refuse the old token.
      plane.kubectl("delete", "serviceaccount", "rotating");
      mountToken("rotating");

      patiently().until(() -> !whoAmI(client).get("uid").equals(first));
      assertThat(userOf(client)).isEqualTo("system:serviceaccount:default:rotating");
    }
  }

  @Test
  void aNewImportChangesTheIdentity() throws Exception {
    importUser("before", "RSA");
    try (KubeClient client = connect(Map.of())) {
      assertThat(userOf(client)).isEqualTo("before");
      importUser("after", "Ed25519");
      patiently().untilAsserted(() -> assertThat(userOf(client)).isEqualTo("after"));
    }
  }

  @Test
  void aWatchHealsAfterARestartOfTheApiServer() throws Exception {
    grant("watcher", "default", "list,watch", "configmaps");
    plane.kubectl("create", "configmap", "early");
    var names = new Names();
    try (KubeClient client = connectAsPod("watcher");
        Watch watch = client.watch(CONFIG_MAPS, names)) {
      patiently().until(() -> names.known.contains("early"));
      plane.kubectl("create", "configmap", "live");
      patiently().until(() -> names.known.contains("live"));

      plane.stopApiServer();
      Instant stopped = Instant.now();
      try {
        assertThatThrownBy(() -> client.get("/version"))
            .isInstanceOfSatisfying(
                KubeException.class, failure -> assertThat(failure.isRetryable()).isTrue());
      } finally {
        plane.startApiServer();
      }
      plane.kubectl("delete", "configmap", "early");
      plane.kubectl("create", "configmap", "late");

      patiently().until(() -> names.known.contains("late"));
      assertThat(names.known).contains("live").doesNotContain("early");
      patiently().until(() -> watch.lastSync().orElseThrow().isAfter(stopped));
    }
  }

  @Test
  void theServerAcceptsEventsHoweverOddTheirText() throws Exception {
    grant("reporter", "kube-system", "create", "events");
    grant("reporter", "default", "create", "events");
    String odd = "Odd_昇腾 /".repeat(200);
    var node = new KubeEvent.ObjectRef("Node", Optional.empty(), "node-a");
    var oddNode = new KubeEvent.ObjectRef("Node", Optional.empty(), odd);
    var pod = new KubeEvent.ObjectRef("Pod", Optional.of("default"), "job");
    Instant now = Instant.now();
    try (KubeClient client = connectAsPod("reporter");
        EventRecorder plain = new EventRecorder(client, "device-plugin", "node-a");
        EventRecorder strange = new EventRecorder(client, odd, odd)) {
      plain.record(new KubeEvent("kube-system", node, true, "ChipFault", "Report", "chip 3", now));
      plain.record(new KubeEvent("kube-system", pod, false, "OfPod", "Report", "", now));
      strange.record(new KubeEvent("mindx-dl", oddNode, true, odd, "", odd, now));

      patiently()
          .untilAsserted(
              () -> {
                assertThat(plane.kubectl("get", "events", "--namespace=kube-system"))
                    .containsPattern("Warning +ChipFault +node/node-a +chip 3");
                assertThat(plane.kubectl("get", "events", "--namespace=default"))
                    .contains("OfPod", "Odd_");
              });
    }
  }

  @Test
  void aRoleWithoutWatchIsPolledAndARefreshShowsWhatWasJustWritten() throws Exception {
    plane.kubectl("create", "namespace", "polled");
    grant("lister", "polled", "list", "configmaps");
    var names = new Names();
    try (KubeClient client = connectAsPod("lister");
        Watch watch = client.follow("/api/v1/namespaces/polled/configmaps", RARELY, names)) {
      patiently().until(() -> names.polling);
      plane.kubectl("create", "configmap", "fresh", "--namespace=polled");

      assertThat(watch.refresh(Duration.ofMinutes(1))).isTrue();
      assertThat(names.known).contains("fresh");
      assertThat(watch.isStreaming()).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({"getter, get, true", "streamer, 'list,watch', false"})
  void oneObjectIsFollowedWithEitherRole(String account, String verbs, boolean polls)
      throws Exception {
    grant(account, "default", verbs, "configmaps");
    plane.kubectl("create", "configmap", account + "-other");
    var names = new Names();
    try (KubeClient client = connectAsPod(account);
        Watch watch = client.followOne(CONFIG_MAPS, account, Duration.ofMillis(200), names)) {
      patiently().until(() -> watch.lastSync().isPresent());
      plane.kubectl("create", "configmap", account);
      patiently().until(() -> names.known.equals(List.of(account)));
      plane.kubectl("delete", "configmap", account);
      patiently().until(names.known::isEmpty);

      assertThat(names.polling).isEqualTo(polls);
      assertThat(watch.isStreaming()).isEqualTo(!polls);
    }
  }

  @Test
  void replacingAnOutdatedVersionIsAConflict() throws Exception {
    grant("writer", "default", "get,update", "configmaps");
    plane.kubectl("create", "configmap", "replaced", "--from-literal=a=b");
    String path = CONFIG_MAPS + "/replaced";
    try (KubeClient client = connectAsPod("writer")) {
      JsonObject read = patiently().ignoreExceptions().until(() -> client.get(path), it -> true);
      read.remove("data");

      assertThat(client.replace(path, read).has("data")).isFalse();
      assertThatThrownBy(() -> client.replace(path, read))
          .isInstanceOfSatisfying(
              KubeException.class, failure -> assertThat(failure.status()).hasValue(409));
    }
  }

  @Test
  void kubectlDescribesAPodWithTheEventThatHasItsUid() throws Exception {
    grant("teller", "default", "create", "events");
    try (KubeClient client = connectAsPod("teller");
        EventRecorder recorder = new EventRecorder(client, "device-plugin", "node-a")) {
      plane.kubectl(
          "run",
          "told",
          "--image=none",
          "--overrides={\"spec\":{\"serviceAccountName\":\"teller\"}}");
      String uid = plane.kubectl("get", "pod", "told", "--output=jsonpath={.metadata.uid}").strip();
      var pod = new KubeEvent.ObjectRef("Pod", Optional.of("default"), "told", Optional.of(uid));
      recorder.record(
          new KubeEvent("default", pod, true, "Told", "Report", "chip 3", Instant.now()));

      patiently()
          .untilAsserted(
              () -> assertThat(plane.kubectl("describe", "pod", "told")).contains("chip 3"));
    }
  }

  private static ConditionFactory patiently() {
    return Awaitility.await().atMost(Duration.ofMinutes(4)).pollInterval(Duration.ofMillis(500));
  }

  private static void grant(String account, String namespace, String verbs, String resource) {
    String scope = "--namespace=" + namespace;
    plane.kubectl("create", "role", account, scope, "--verb=" + verbs, "--resource=" + resource);
    plane.kubectl(
        "create",
        "rolebinding",
        account,
        scope,
        "--role=" + account,
        "--serviceaccount=default:" + account);
  }

  private static JsonObject whoAmI(KubeClient client) throws KubeException {
    return client
        .create("/apis/authentication.k8s.io/v1/selfsubjectreviews", new JsonObject())
        .getAsJsonObject("status")
        .getAsJsonObject("userInfo");
  }

  private static String userOf(KubeClient client) throws KubeException {
    return whoAmI(client).get("username").getAsString();
  }

  private KubeClient connectAsPod(String account) throws Exception {
    mountToken(account);
    Files.copy(plane.certificateAuthority(), root.resolve(ACCOUNT).resolve("ca.crt"));
    return connect(
        Map.of(
            "KUBERNETES_SERVICE_HOST", plane.server().getHost(),
            "KUBERNETES_SERVICE_PORT", Integer.toString(plane.server().getPort())));
  }

  private KubeClient connect(Map<String, String> environment) throws Exception {
    return KubeClient.connect(Credentials.find(root, Optional.empty(), environment).orElseThrow());
  }

  private void mountToken(String account) throws IOException {
    Path folder = Files.createDirectories(root.resolve(ACCOUNT));
    Files.writeString(folder.resolve("token"), plane.serviceAccountToken("default", account));
  }

  private void importUser(String user, String algorithm) throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
    Files.writeString(
        root.resolve("client.crt"),
        plane.issueClientCertificate(user, keys.getPublic(), Duration.ofDays(1)));
    Files.writeString(
        root.resolve("client.key"),
        "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
            .formatted(Base64.getMimeEncoder().encodeToString(keys.getPrivate().getEncoded())));
    Path file =
        Files.writeString(
            root.resolve("plain.conf"),
            """
            apiVersion: v1
            kind: Config
            current-context: a
            contexts: [{name: a, context: {cluster: a, user: a}}]
            clusters: [{name: a, cluster: {server: "%s", certificate-authority: "%s"}}]
            users: [{name: a, user: {client-certificate: client.crt, client-key: client.key}}]
            """
                .formatted(plane.server(), plane.certificateAuthority()));
    new KubeConfigStore(Vault.builder(root).build(), root)
        .save(KubeConfigReader.builder().build().read(file));
  }

  private static final class Names implements Watch.Listener {
    final List<String> known = new CopyOnWriteArrayList<>();
    volatile boolean polling;

    @Override
    public void polling() {
      polling = true;
    }

    @Override
    public void listed(List<JsonObject> objects) {
      known.retainAll(objects.stream().map(Names::of).toList());
      objects.forEach(this::changed);
    }

    @Override
    public void changed(JsonObject object) {
      if (!known.contains(of(object))) {
        known.add(of(object));
      }
    }

    @Override
    public void deleted(JsonObject object) {
      known.remove(of(object));
    }

    private static String of(JsonObject object) {
      return object.getAsJsonObject("metadata").get("name").getAsString();
    }
  }
}
