package io.npukit.e2e.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import io.npukit.crypto.SealedFile;
import io.npukit.crypto.Vault;
import io.npukit.crypto.kubeconfig.KubeConfigReader;
import io.npukit.crypto.kubeconfig.KubeConfigStore;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each form is imported, its plain files are deleted, and a real API server says who logs in. */
class KubeConfigFormsIT {
  private static final String ROBOT = "system:serviceaccount:default:robot";

  private static ControlPlane plane;
  private static String server;
  private static String authority;
  private static String cluster;
  private static String token;

  @TempDir Path hostRoot;
  @TempDir Path plain;
  private final KubeConfigReader.Builder reader = KubeConfigReader.builder();

  @BeforeAll
  static void start() throws IOException {
    plane = ControlPlane.start();
    server = "server: " + plane.server();
    authority = Files.readString(plane.certificateAuthority());
    cluster = server + "\ncertificate-authority-data: " + base64(authority);
    token = tokenOfNewAccount("robot");
  }

  @AfterAll
  static void stop() {
    if (plane != null) {
      plane.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"RSA,PKCS1", "RSA,PKCS8", "EC,SEC1", "EC,PKCS8", "Ed25519,PKCS8"})
  void anEmbeddedKey(String algorithm, String format) throws Exception {
    String user = algorithm + "-" + format;
    var key = KubeConfigFormsKey.issue(plane, user, algorithm);
    String pem = format.equals("PKCS8") ? key.pkcs8() : key.traditional();

    assertThat(userOf(yaml(cluster, embedded(key, pem)))).isEqualTo(user);
  }

  @Test
  void ecParametersBeforeTheKey() throws Exception {
    var key = KubeConfigFormsKey.issue(plane, "parameters", "EC");
    String pem = KubeConfigFormsKey.EC_PARAMETERS + key.traditional();

    assertThat(userOf(yaml(cluster, embedded(key, pem)))).isEqualTo("parameters");
  }

  @Test
  void absoluteAndRelativeFiles() throws Exception {
    var key = KubeConfigFormsKey.issue(plane, "files", "EC");
    write("client.crt", key.certificate());
    write("client.key", key.pkcs8());
    String trust = server + "\ncertificate-authority: " + write("ca.crt", authority);

    assertThat(userOf(yaml(trust, "client-certificate: client.crt\nclient-key: ./client.key")))
        .isEqualTo("files");
  }

  @Test
  void oneFileForCertificateAndKey() throws Exception {
    var key = KubeConfigFormsKey.issue(plane, "together", "EC");
    Path both = write("kubelet-client-current.pem", key.certificate() + key.traditional());

    assertThat(userOf(yaml(cluster, "client-certificate: " + both + "\nclient-key: " + both)))
        .isEqualTo("together");
  }

  @Test
  void aBundleWhoseFirstAuthorityIsAnother() throws Exception {
    String other = KubeConfigFormsKey.issue(plane, "unrelated", "EC").certificate();
    String trust = server + "\ncertificate-authority-data: ";

    assertThat(userOf(withToken(trust + base64(other + authority)))).isEqualTo(ROBOT);
    assertFailsInTls(withToken(trust + base64(other)));
  }

  @Test
  void aToken() throws Exception {
    assertThat(userOf(withToken(cluster))).isEqualTo(ROBOT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tokenFile: token", "tokenFile: token\ntoken: outdated"})
  void aTokenFileThatEndsInANewline(String user) throws Exception {
    write("token", token + "\n");

    assertThat(userOf(yaml(cluster, user))).isEqualTo(ROBOT);
  }

  @Test
  void certificateAndTokenAreBothSent() throws Exception {
    var key = KubeConfigFormsKey.issue(plane, "both", "EC");
    String expired =
        plane.issueClientCertificate("both", key.keys().getPublic(), Duration.ofMinutes(-1));
    String andToken = "\ntoken: " + token;

    // The server takes the certificate first, and the token if that fails.
    assertThat(userOf(yaml(cluster, embedded(key, key.pkcs8()) + andToken))).isEqualTo("both");
    var stale = new KubeConfigFormsKey(key.keys(), expired);
    assertThat(userOf(yaml(cluster, embedded(stale, key.pkcs8()) + andToken))).isEqualTo(ROBOT);
  }

  @Test
  void aTlsServerNameIsTheNameThatIsChecked() throws Exception {
    assertThat(userOf(withToken(cluster + "\ntls-server-name: kubernetes"))).isEqualTo(ROBOT);
    assertFailsInTls(withToken(cluster + "\ntls-server-name: other.invalid"));
  }

  @Test
  void anUnverifiedServerWhenAllowed() throws Exception {
    reader.allowInsecure(true);

    assertThat(userOf(withToken(server + "\ninsecure-skip-tls-verify: true"))).isEqualTo(ROBOT);
    assertFailsInTls(withToken(server));
  }

  @Test
  void theCurrentContextOrAChosenOneWithANumericName() throws Exception {
    String second = tokenOfNewAccount("second");
    String text =
        withToken(cluster)
            .replace("users:", "users:\n- {name: 2, user: {token: " + second + "}}")
            .replace("contexts:", "contexts:\n- {name: 2024, context: {cluster: lab, user: 2}}");

    assertThat(userOf(text)).isEqualTo(ROBOT);
    reader.context("2024");
    assertThat(userOf(text)).isEqualTo("system:serviceaccount:default:second");
  }

  @Test
  void jsonWithTabsAndEscapedSlashes() throws Exception {
    Path source = write("source", withToken(cluster));
    String json = plane.kubectl("--kubeconfig=" + source, "config", "view", "--raw", "-o=json");

    assertThat(userOf(json.replace("    ", "\t").replace("/", "\\/"))).isEqualTo(ROBOT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void aByteOrderMarkAndCrlf(String charset) throws Exception {
    String text = "\uFEFF" + withToken(cluster).replace("\n", "\r\n");

    assertThat(userOf(text.getBytes(Charset.forName(charset)))).isEqualTo(ROBOT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC", "Ed25519"})
  void kubectlCanUseWhatIsSealed(String algorithm) throws Exception {
    var key = KubeConfigFormsKey.issue(plane, "portable", algorithm);
    userOf(yaml(cluster, embedded(key, algorithm.equals("EC") ? key.traditional() : key.pkcs8())));
    var sealed =
        Vault.builder(hostRoot).build().load(new SealedFile("device-plugin", "kubeconfig"));
    Path opened = write("opened", sealed.orElseThrow().revealUtf8());

    assertThat(
            plane.kubectl(
                "--kubeconfig=" + opened,
                "auth",
                "whoami",
                "-o=jsonpath={.status.userInfo.username}"))
        .isEqualTo("portable");
  }

  @Test
  void severalPathsInKubeconfigAreRefused() throws Exception {
    String paths = write("a", withToken(cluster)) + ":" + write("b", withToken(cluster));

    assertThatThrownBy(
            () -> Credentials.find(hostRoot, Optional.empty(), Map.of("KUBECONFIG", paths)))
        .isInstanceOf(CredentialException.class)
        .hasMessageContaining("KUBECONFIG names 2 files");
  }

  private void assertFailsInTls(String kubeConfig) {
    assertThatThrownBy(() -> userOf(kubeConfig))
        .isInstanceOfSatisfying(KubeException.class, e -> assertThat(e.status()).isEmpty())
        .hasStackTraceContaining("SSL");
  }

  private String userOf(String kubeConfig) throws Exception {
    return userOf(kubeConfig.getBytes(UTF_8));
  }

  private String userOf(byte[] kubeConfig) throws Exception {
    Path file = Files.write(plain.resolve("plugin.conf"), kubeConfig);
    new KubeConfigStore(Vault.builder(hostRoot).build(), hostRoot).save(reader.build().read(file));
    try (Stream<Path> files = Files.list(plain)) {
      for (Path each : files.toList()) {
        Files.delete(each);
      }
    }

    JsonObject review = new JsonObject();
    review.addProperty("apiVersion", "authentication.k8s.io/v1");
    review.addProperty("kind", "SelfSubjectReview");
    Credentials credentials = Credentials.find(hostRoot, Optional.empty(), Map.of()).orElseThrow();
    try (KubeClient client = KubeClient.connect(credentials)) {
      return client
          .create("/apis/authentication.k8s.io/v1/selfsubjectreviews", review)
          .getAsJsonObject("status")
          .getAsJsonObject("userInfo")
          .get("username")
          .getAsString();
    }
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(plain.resolve(name), text);
  }

  private static String tokenOfNewAccount(String name) {
    plane.kubectl("create", "serviceaccount", name);
    return plane.kubectl("create", "token", name).strip();
  }

  private static String withToken(String clusterKeys) {
    return yaml(clusterKeys, "token: " + token);
  }

  private static String yaml(String clusterKeys, String userKeys) {
    return """
    apiVersion: v1
    kind: Config
    clusters:
    - name: lab
      cluster:
    %susers:
    - name: plugin
      user:
    %scontexts:
    - name: main
      context: {cluster: lab, user: plugin}
    current-context: main
    """
        .formatted(clusterKeys.indent(4), userKeys.indent(4));
  }

  private static String embedded(KubeConfigFormsKey key, String pem) {
    return "client-certificate-data: "
        + base64(key.certificate())
        + "\nclient-key-data: "
        + base64(pem);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
