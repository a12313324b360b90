package io.npukit.cli.doctor;

import static io.npukit.cli.doctor.SoundNode.CONTAINERD;
import static io.npukit.cli.doctor.SoundNode.NOW;
import static io.npukit.cli.doctor.SoundNode.PLUGINS;
import static io.npukit.cli.doctor.SoundNode.STATE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.SoundNode.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class BundleTest {
  private static final String LOG = "var/log/mindx-dl/devicePlugin/devicePlugin.log";

  @RegisterExtension final SoundNode node = new SoundNode();
  @TempDir Path folder;

  @Test
  void itHoldsTheListedFilesAndNoPlantedSecret() throws Exception {
    String token = node.importKubeConfig(NOW.plusSeconds(99_000_000));
    node.environment.put("CLOUD_KEY", "PLANTED");
    node.write(
        CONTAINERD,
        "[plugins.cri.registry.configs.'r.invalid'.auth]\nusername = 'PLANTED'\npassword = 'PLANTED'\n");
    node.write("etc/docker/daemon.json", "{\"proxies\":{\"http-proxy\":\"PLANTED\"}}");
    node.write(
        PLUGINS + "kubelet_internal_checkpoint",
        "{\"Data\":{\"PodDeviceEntries\":null,\"RegisteredDevices\":{}},\"x\":\"PLANTED\"}");
    node.write(STATE + "ledger.json", "{\"version\":1,\"grants\":[]}");
    Files.createSymbolicLink(
        node.root.resolve(STATE + "faults.json"), node.write(STATE + "other", "PLANTED"));
    Files.createLink(node.root.resolve(STATE + "vnpus.json"), node.write("secret", "PLANTED"));
    node.write(
        LOG,
        "An ordinary line.\nsaw "
            + token
            + "\n"
            + """
        Authorization: Bearer PLANTED
        {"password":"PLANTED twice PLANTED"} https://me:PLANTED@r.invalid
        client-key-data: PLANTED
        -----BEGIN PRIVATE KEY-----
        PLANTED
        -----END PRIVATE KEY-----
        """);

    Result result =
        node.doctor(
            "--bundle", bundle().toString(), "--", "KEY=PLANTED device-plugin -token=PLANTED");

    Map<String, String> entries = entries();
    assertThat(entries)
        .containsOnlyKeys(
            "report.txt",
            "report.json",
            "contents.txt",
            "host/ascend_install.info",
            "host/version.info",
            "state/ledger.json",
            "logs/device-plugin.log");
    assertThat(entries + result.out() + result.err())
        .contains("An ordinary line.", "faults.json is a link")
        .doesNotContain("PLANTED", token.substring(20));
    assertThat(entries.get("report.json")).isEqualTo(result.out());
    assertThat(Files.getPosixFilePermissions(bundle()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void aLogFlagCannotPullInAnotherKindOfFile() throws Exception {
    node.doctor(
        "--bundle", bundle().toString(), "--", "-logFile=" + node.write("admin.conf", "PLANTED"));

    assertThat(entries().toString()).contains("report.txt").doesNotContain("PLANTED");
  }

  @Test
  void itKeepsOnlyTheEndOfALongLog() throws Exception {
    node.write(LOG, "An old line.\n".repeat(200_000) + "The last line.\n");

    node.doctor("--bundle", bundle().toString()).isClean();

    assertThat(entries().get("logs/device-plugin.log"))
        .startsWith("An old line.")
        .endsWith("The last line.\n")
        .hasSizeBetween(1_000_000, 1 << 20);
  }

  @Test
  void itOverwritesNothingAndSaysWhenItCannotWrite() throws Exception {
    Files.writeString(bundle(), "mine");
    Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("target"));

    assertThat(node.doctor("--bundle", bundle().toString()).status()).isEqualTo(2);
    assertThat(node.doctor("--bundle", link.toString()).status()).isEqualTo(2);
    Result nowhere = node.doctor("--bundle", folder + "/no/such.zip");

    assertThat(bundle()).hasContent("mine");
    assertThat(folder.resolve("target")).doesNotExist();
    assertThat(nowhere.status()).isOne();
    assertThat(nowhere.err()).contains("Cannot write the bundle");
  }

  private Path bundle() {
    return folder.resolve("bundle.zip");
  }

  private Map<String, String> entries() throws IOException {
    Map<String, String> entries = new TreeMap<>();
    try (ZipFile zip = new ZipFile(bundle().toFile())) {
      for (ZipEntry entry : zip.stream().toList()) {
        entries.put(entry.getName(), new String(zip.getInputStream(entry).readAllBytes(), UTF_8));
      }
    }
    return entries;
  }
}
