package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.AUTHORITY;
import static io.npukit.crypto.kubeconfig.Samples.CLUSTER;
import static io.npukit.crypto.kubeconfig.Samples.EC;
import static io.npukit.crypto.kubeconfig.Samples.SERVER;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.embedded;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.reader;
import static io.npukit.crypto.kubeconfig.Samples.refusalOf;
import static io.npukit.crypto.kubeconfig.Samples.withCluster;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static io.npukit.crypto.kubeconfig.Samples.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.crypto.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileFormsTest {
  @TempDir Path folder;

  @Test
  void referredFilesAreEmbeddedAndNamedAndRelativeOnesStartAtTheKubeConfig() throws Exception {
    Path authority = write("ca.crt", AUTHORITY.certificatePem());
    Path certificate =
        write("kube/client.crt", "\uFEFF" + EC.certificatePem().replace("\n", "\r\n"));
    Path key = write("keys/client.key", EC.pkcs8());

    KubeConfig config =
        readFile(
            yaml(
                SERVER + "\ncertificate-authority: " + authority,
                "client-certificate: client.crt\nclient-key: ../keys/client.key"));

    assertThat(config).isEqualTo(read(withUser(embedded(EC.certificatePem(), EC.pkcs8()))));
    assertThat(config.sourceFiles()).containsExactly(authority, certificate, key);
  }

  @Test
  void oneFileMayHoldCertificateAndKeyAndTheKubeletsGetsAWarning() throws Exception {
    Path both = write("kubelet-client-current.pem", EC.pkcs8() + EC.certificatePem());

    KubeConfig config = readFile(withUser("client-certificate: " + both + "\nclient-key: " + both));

    assertThat(config).isEqualTo(read(withUser(embedded(EC.certificatePem(), EC.pkcs8()))));
    assertThat(config.sourceFiles()).containsExactly(both);
    assertThat(config.warnings()).singleElement().asString().contains("kubelet rotates");
  }

  @Test
  void aTokenFileIsTrimmedAndCopiedWithAWarning() throws Exception {
    Path token = write("kube/token", TOKEN + "\r\n");

    KubeConfig config = readFile(withUser("tokenFile: token"));

    assertThat(config.token()).contains(Secret.ofUtf8(TOKEN));
    assertThat(config.tokenFile()).isEmpty();
    assertThat(config.sourceFiles()).containsExactly(token);
    assertThat(config.warnings()).singleElement().asString().contains("goes stale");
  }

  @Test
  void aTokenFileCanStayALink() throws Exception {
    Path token = write("kube/token", TOKEN);
    Path file = write("kube/config", withUser("tokenFile: token"));

    KubeConfig config = reader().keepTokenFile(true).build().read(file);

    assertThat(config.tokenFile()).contains(token);
    assertThat(config.token()).contains(Secret.ofUtf8(TOKEN));
    assertThat(config.warnings()).isEmpty();
  }

  @Test
  void aTokenFileWinsOverAToken() throws Exception {
    write("kube/token", "newer");

    assertThat(readFile(withUser("token: older\ntokenFile: token")).token())
        .contains(Secret.ofUtf8("newer"));
  }

  @Test
  void aMissingOrEmptyTokenFileIsRefusedEvenBesideAToken() throws Exception {
    write("kube/empty", "\n");

    refusalOf(() -> readFile(withUser("tokenFile: absent\ntoken: older")))
        .contains("tokenFile at line 11", folder.resolve("kube").toString(), "does not exist");
    refusalOf(() -> readFile(withUser("tokenFile: empty\ntoken: older"))).contains("is empty");
  }

  @Test
  void aSecretInPlaceOfAPathIsNotShown() {
    refusalOf(withUser("tokenFile: " + TOKEN)).contains("does not exist");
    refusalOf(withUser("tokenFile: /" + TOKEN.repeat(40))).contains("cannot be read");
    refusalOf(withUser("tokenFile: \"" + TOKEN + "\\0x\"")).contains("not a path");
  }

  @Test
  void aFileBesideItsDataIsAmbiguous() {
    refusalOf(withCluster(CLUSTER + "\ncertificate-authority: ca.crt"))
        .contains("certificate-authority-data", "ambiguous");
  }

  @Test
  void aMissingKubeConfigIsNamed() {
    refusalOf(() -> reader().build().read(folder.resolve("absent.conf")))
        .contains("absent.conf does not exist");
  }

  private KubeConfig readFile(String text) throws Exception {
    return reader().build().read(write("kube/config", text));
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
