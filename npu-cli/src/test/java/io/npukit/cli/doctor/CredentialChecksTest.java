package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.Finding.Level;
import io.npukit.cli.doctor.SoundNode.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CredentialChecksTest {
  private static final String FOLDER = "etc/mindx-dl/device-plugin/";
  private static final Instant IN_A_YEAR = NOW.plus(Duration.ofDays(365));

  @RegisterExtension final SoundNode node = new SoundNode();

  @Test
  void volcanoModeNeedsANodeNameAndCredentials() {
    assertThat(volcano().problem("api")).contains("NODE_NAME is not set", "no credentials");

    node.environment.put("NODE_NAME", "Node_1");
    assertThat(node.doctor().problem("api")).contains("NODE_NAME is wrong");
  }

  @Test
  void theVendorsImportNeedsANewOneWhereCredentialsAreNeeded() throws Exception {
    node.write(FOLDER + ".config/config6", "closed");
    node.environment.put("NODE_NAME", "node-1");

    assertThat(volcano().problem("key-store"))
        .contains("vendor's importer", "Import the original KubeConfig again");
    assertThat(node.doctor().warning("key-store")).contains("vendor's importer");
  }

  @Test
  void anImportThatDoesNotOpenIsAProblem() throws Exception {
    node.importKubeConfig(IN_A_YEAR);
    assertThat(node.doctor().of("key-store", Level.OK)).contains("opens", IN_A_YEAR.toString());

    node.delete("etc/mindx-dl/kmc_primary_store");
    node.delete("etc/mindx-dl/.config");
    assertThat(node.doctor().problem("key-store")).contains("kmc_primary_store");
  }

  @Test
  void keysThatOthersMayReadAreAProblem() throws Exception {
    node.importKubeConfig(IN_A_YEAR);
    node.chmod("etc/mindx-dl/kmc_primary_store/npukit.keys", "r--r--r--");
    node.chmod(FOLDER, "rwxr-xr-x");

    Result result = node.doctor();

    assertThat(result.problem("key-store"))
        .contains("npukit.keys is open to other users", "mode 0444", "chmod 400");
    assertThat(result.of("key-store", Level.WARNING)).contains("chmod 700");
  }

  @Test
  void filesOfDifferentOwnersGetAWarning() {
    Findings out = new Findings("key-store");

    KeyStoreCheck.judge(
        Map.of(Path.of("a"), new Stat(0x8100, 0, 0), Path.of("b"), new Stat(0x8100, 9000, 0)), out);

    assertThat(out.list())
        .singleElement()
        .asString()
        .contains("WARNING", "different users, [0, 9000]");
  }

  @Test
  void expiredCredentialsAreAProblemAndThoseNearTheirEndAWarning() throws Exception {
    node.environment.put("NODE_NAME", "node-1");
    node.importKubeConfig(NOW);
    assertThat(volcano().problem("api")).contains("expired at " + NOW, "cert-importer");

    node.importKubeConfig(NOW.plus(Duration.ofDays(29)));
    Result result = volcano();
    assertThat(result.of("api", Level.WARNING)).contains("expires at 2030-01-30");
    assertThat(result.problem("api")).contains("Cannot ask the API server");
  }

  @Test
  void aNamedKubeConfigThatIsMissingIsAProblem() {
    assertThat(node.doctor("-kubeConfig", node.root + "/none.conf").problem("api"))
        .contains("none.conf");
  }

  private Result volcano() {
    return node.doctor("--", "device-plugin", "-volcanoType=true");
  }
}
