package io.npukit.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialsTest extends Fixture {
  @Test
  void eachSourceOutranksThoseAfterIt() throws Exception {
    assertThat(find()).isEmpty();
    mountToken(Identity.jwt("pod", now, LONG));
    assertThat(described()).contains("ServiceAccount", "identity pod", ":" + server.port());
    environment.put("KUBECONFIG", kubeConfig("a", Identity.client("variable").asUser()) + ":");
    assertThat(described()).contains("KUBECONFIG", "CN=variable");
    importUser(Identity.client("import").asUser());
    assertThat(described()).contains("imported", "CN=import");
    flag = Optional.of(kubeConfig("b", Identity.client("flag").asUser() + ", token: hush-hush"));
    assertThat(described()).contains("-kubeConfig", "CN=flag").doesNotContain("hush-hush");
    assertThat(server.seen).isEmpty();
  }

  @Test
  void aNamedFileThatIsMissingNeverFallsBack() throws Exception {
    mountToken("good");
    environment.put("KUBECONFIG", host.resolve("no-variable").toString());
    assertRefused("no-variable");
    importUser("token: good");
    flag = Optional.of(host.resolve("no-flag"));
    assertRefused("no-flag");
  }

  @Test
  void aDamagedImportNeverFallsBack() throws Exception {
    mountToken("good");
    importUser("token: good");
    for (Path copy : store().paths()) {
      write(copy, "damaged");
    }
    assertThat(assertRefused("imported KubeConfig").isVendorFormat()).isFalse();
  }

  @Test
  void theVendorsImportNeverFallsBack() throws Exception {
    mountToken("good");
    write(host.resolve("etc/mindx-dl/device-plugin/.config/config6"), "closed");
    assertThat(assertRefused("vendor").isVendorFormat()).isTrue();
  }

  @Test
  void severalPathsAreRefusedWithTheReason() {
    environment.put("KUBECONFIG", "a:b");
    assertRefused("2 files. They are not merged, because");
  }

  @Test
  void aPodWithoutATokenHasNoCredentials() throws Exception {
    mountToken("good");
    Files.delete(pod.resolve(ACCOUNT + "token"));
    assertThat(find()).isEmpty();
  }

  @Test
  void aTokenWithoutAServerIsNoCredential() throws Exception {
    mountToken("good");
    environment.clear();
    assertThat(find()).isEmpty();
  }

  @Test
  void theAccountUnderTheHostRootComesFirst() throws Exception {
    mountToken(Identity.jwt("own", now, LONG));
    write(host.resolve(ACCOUNT + "token"), Identity.jwt("under-root", now, LONG));
    write(host.resolve(ACCOUNT + "ca.crt"), server.identity.certificatePem());
    write(host.resolve(ACCOUNT + "namespace"), "mindx-dl\n");
    assertThat(described()).contains("under-root");
    assertThat(find().orElseThrow().podNamespace()).contains("mindx-dl");
  }

  @ParameterizedTest
  @ValueSource(strings = {"::1", "[::1]"})
  void theServiceMayHaveAnIpv6Address(String address) throws Exception {
    mountToken("good");
    environment.put("KUBERNETES_SERVICE_HOST", address);
    assertThat(described()).contains("https://[::1]:" + server.port());
  }

  @ParameterizedTest
  @CsvSource({"HOST, http://localhost", "HOST, localhost:1", "PORT, ''", "PORT, 65536"})
  void aBadServiceAddressIsRefused(String part, String value) throws Exception {
    mountToken("good");
    environment.put("KUBERNETES_SERVICE_" + part, value);
    assertRefused("KUBERNETES_SERVICE_" + part);
  }

  @ParameterizedTest
  @CsvSource({"token, ''", "token, hush hush", "ca.crt, ''", "ca.crt, hush"})
  void aDamagedAccountFileIsNamedButNotQuoted(String name, String content) throws Exception {
    mountToken("good");
    write(pod.resolve(ACCOUNT + name), content);
    assertThat(assertRefused(ACCOUNT + name)).hasMessageNotContaining("hush").hasNoCause();
  }

  private String described() throws CredentialException {
    return find().orElseThrow().describe();
  }

  private CredentialException assertRefused(String cause) {
    CredentialException refusal = catchThrowableOfType(CredentialException.class, this::find);
    assertThat(refusal).hasMessageContaining(cause);
    return refusal;
  }
}
