package io.npukit.crypto.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Base64;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** KubeConfigs for the tests, and the check that every refusal goes through. */
final class Samples {
  static final String TOKEN = "zq7hush9word4xk";
  static final String SERVER = "server: https://127.0.0.1:6443";
  static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
  static final Identity AUTHORITY = Identity.of("authority", "EC");
  static final Identity EC = Identity.of("node-1", "EC");
  static final Identity RSA = Identity.of("node-2", "RSA");
  static final String CLUSTER =
      SERVER + "\ncertificate-authority-data: " + base64(AUTHORITY.certificatePem());

  private Samples() {}

  /** The cluster's keys start at line 6, and with two of them the user's start at line 11. */
  static String yaml(String cluster, String user) {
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
      context:
        cluster: lab
        user: plugin
    current-context: main
    """
        .formatted(cluster.indent(4), user.indent(4));
  }

  static String withUser(String user) {
    return yaml(CLUSTER, user);
  }

  static String withCluster(String cluster) {
    return yaml(cluster, "token: " + TOKEN);
  }

  static String plain() {
    return withCluster(CLUSTER);
  }

  static String embedded(String certificate, String key) {
    return "client-certificate-data: " + base64(certificate) + "\nclient-key-data: " + base64(key);
  }

  static String json() {
    return """
    {
    \t"apiVersion": "v1", "kind": "Config", "preferences": {},
    \t"clusters": [{"name": "lab", "cluster": {"server": "https:\\/\\/127.0.0.1:6443",
    \t\t"insecure-skip-tls-verify": false, "certificate-authority-data": "%s"}}],
    \t"users": [{"name": 7, "user": {"exec": null,
    \t\t"token": "%s"}}],
    \t"contexts": [{"name": "main", "context": {"cluster": "lab", "user": "7"}}]
    }
    """
        .formatted(base64(AUTHORITY.certificatePem()), TOKEN);
  }

  static String jwt(String claims) {
    return "e30."
        + Base64.getUrlEncoder().withoutPadding().encodeToString(claims.getBytes(UTF_8))
        + "."
        + TOKEN;
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  static KubeConfigReader.Builder reader() {
    return KubeConfigReader.builder().clock(InstantSource.fixed(NOW));
  }

  static KubeConfig read(String text) throws KubeConfigException {
    return read(reader(), text);
  }

  static KubeConfig read(KubeConfigReader.Builder reader, String text) throws KubeConfigException {
    return reader.build().read(new ByteArrayInputStream(text.getBytes(UTF_8)), Path.of("absent"));
  }

  static KubeConfig read(byte[] bytes) throws KubeConfigException {
    return reader().build().read(new ByteArrayInputStream(bytes), Path.of("absent"));
  }

  static AbstractStringAssert<?> refusalOf(String text) {
    return refusalOf(() -> read(text));
  }

  /** Asserts a refusal that shows no secret, and returns its message for more assertions. */
  static AbstractStringAssert<?> refusalOf(ThrowingCallable reading) {
    KubeConfigException refusal = catchThrowableOfType(KubeConfigException.class, reading);
    assertThat(refusal).isNotNull().hasNoCause();
    assertThat(refusal.kind()).isEqualTo(KubeConfigException.Kind.INVALID);
    StringWriter trace = new StringWriter();
    refusal.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(TOKEN).doesNotContainPattern("[A-Za-z0-9+]{100}");
    return assertThat(refusal.getMessage());
  }
}
