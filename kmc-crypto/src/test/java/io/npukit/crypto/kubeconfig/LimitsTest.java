package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.Samples.AUTHORITY;
import static io.npukit.crypto.kubeconfig.Samples.EC;
import static io.npukit.crypto.kubeconfig.Samples.SERVER;
import static io.npukit.crypto.kubeconfig.Samples.TOKEN;
import static io.npukit.crypto.kubeconfig.Samples.embedded;
import static io.npukit.crypto.kubeconfig.Samples.json;
import static io.npukit.crypto.kubeconfig.Samples.plain;
import static io.npukit.crypto.kubeconfig.Samples.read;
import static io.npukit.crypto.kubeconfig.Samples.reader;
import static io.npukit.crypto.kubeconfig.Samples.refusalOf;
import static io.npukit.crypto.kubeconfig.Samples.withCluster;
import static io.npukit.crypto.kubeconfig.Samples.withUser;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LimitsTest {
  private static final int MIB = 1024 * 1024;

  @TempDir Path folder;

  @Test
  void tenMibAreReadAndOneMoreByteIsRefused() throws Exception {
    String full = json() + " ".repeat(10 * MIB - json().length());

    assertThat(read(full)).isEqualTo(read(plain()));
    refusalOf(full + " ").contains("larger than 10 MiB");
  }

  @Test
  void anEndlessStreamIsRefused() {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return '#';
          }

          @Override
          public int read(byte[] buffer, int offset, int length) {
            Arrays.fill(buffer, offset, offset + length, (byte) '#');
            return length;
          }
        };

    refusalOf(() -> reader().build().read(endless, folder)).contains("larger than 10 MiB");
  }

  @Test
  void aReferredFileHasTheSameLimit() throws Exception {
    Path large = Files.write(folder.resolve("large"), new byte[10 * MIB + 1]);

    refusalOf(withUser("tokenFile: " + large)).contains("larger than 10 MiB");
  }

  @Test
  void aPipeDeviceOrFolderIsNeverOpened() throws Exception {
    Path pipe = folder.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();

    for (Path file : new Path[] {pipe, Path.of("/dev/zero"), folder}) {
      refusalOf(withUser("tokenFile: " + file)).contains("regular file");
      refusalOf(() -> reader().build().read(file)).contains("regular file");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[", "{\"a\":", "- ", "? ", "[{a: "})
  void deepNestingIsRefused(String level) {
    refusalOf(level.repeat(50_000)).contains("more than 32 levels");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[*%1$s, *%1$s, *%1$s]", "{<<: [*%1$s, *%1$s, *%1$s]}"})
  void anAliasBombIsRefused(String level) {
    StringBuilder bomb = new StringBuilder("a0: &a0 {x: y}\n");
    for (int i = 1; i < 40; i++) {
      bomb.append("a%d: &a%d %s\n".formatted(i, i, level.formatted("a" + (i - 1))));
    }

    refusalOf(bomb + plain()).contains("aliases expanded");
  }

  @Test
  void anAliasInsideItsOwnAnchorIsRefused() {
    refusalOf("a: &a {<<: *a}").contains("no complete anchor");
  }

  @Test
  void hugeLinesAndCountlessNodesAreRefused() {
    refusalOf(withUser("token: " + "a".repeat(9 * MIB))).contains("very long lines");
    refusalOf(("- " + "a".repeat(100_000) + "\n").repeat(90)).contains("very long lines");
    refusalOf("- a\n".repeat(2 * MIB)).contains("200,000 lines");
    refusalOf(("- [" + "a,".repeat(500) + "]\n").repeat(9000)).contains("50,000");
    refusalOf("{\"a\":[" + "1,".repeat(4 * MIB)).contains("50,000");
    refusalOf(json().replace(TOKEN, "a".repeat(9 * MIB))).contains("64 KiB");
    refusalOf(json().replace("preferences", "a".repeat(MIB))).contains("1,024");
  }

  @Test
  void aBundleOfAThousandAuthoritiesIsTheLargest() throws Exception {
    Path bundle = Files.writeString(folder.resolve("ca"), AUTHORITY.certificatePem().repeat(1000));
    String text = withCluster(SERVER + "\ncertificate-authority: " + bundle);

    assertThat(read(text).certificateAuthorities()).hasSize(1000);
    Files.writeString(bundle, AUTHORITY.certificatePem().repeat(1001));
    refusalOf(text).contains("1,000 PEM blocks");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PRIVATE KEY", "RSA PRIVATE KEY", "EC PRIVATE KEY"})
  void deepNestingInsideAKeyOrCertificateIsRefused(String type) {
    byte[] nested = new byte[40_000];
    for (int i = 0; i < nested.length; i += 2) {
      nested[i] = 0x30;
      nested[i + 1] = (byte) 0x80;
    }

    refusalOf(withUser(embedded(EC.certificatePem(), Pem.write(type, nested)))).contains("damaged");
    refusalOf(withUser(embedded(Pem.write("CERTIFICATE", nested), EC.pkcs8()))).contains("damaged");
  }

  @Test
  void workThatDirectivesWouldMultiplyIsRefused() {
    refusalOf("%TAG !e! long\n---\n- !e!x []").contains("line 3 has a YAML tag");
    refusalOf("%TAG !e! long\n" + "---\n".repeat(9)).contains("more than 8 YAML documents");
  }
}
