package io.npukit.e2e.plugin;

import static io.npukit.e2e.plugin.Rig.NPU;
import static io.npukit.e2e.plugin.Rig.PATIENCE;
import static io.npukit.e2e.plugin.Rig.SEPARATE;
import static io.npukit.e2e.plugin.Rig.awaitProbe;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.testkit.plugin.PluginProcess;
import io.npukit.testkit.plugin.PluginProcess.Signal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the plugin does with its credentials, on a loopback port that accepts and never answers. */
class CredentialsIT {
  private static final String TOKEN = "token-" + UUID.randomUUID();

  @RegisterExtension final Rig rig = new Rig();
  private ServerSocket silentServer;

  @BeforeEach
  void layOutTheNode() throws IOException {
    silentServer = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    silentServer.setSoTimeout((int) PATIENCE.toMillis());
    rig.node("910-8").environment.put("NODE_NAME", "node1");
  }

  @AfterEach
  void closeTheServer() throws IOException {
    silentServer.close();
  }

  @Test
  void anApiServerThatHangsDelaysNeitherTheKubeletNorAStop() throws Exception {
    importKubeConfig();
    PluginProcess plugin = rig.start("-logLevel=-1");

    try (Socket hanging = silentServer.accept()) {
      assertThat(hanging.getInputStream().read()).as("a TLS handshake begins").isEqualTo(0x16);
      rig.kubelet.awaitAllocatable(NPU, 8);
      rig.library.raise(3, SEPARATE);
      rig.awaitUnhealthy(3);
      assertThat(rig.kubelet.admit("trainer", NPU, 4).deviceIds()).hasSize(4);
      awaitProbe(plugin, "/readyz", 200, "7 healthy");
      plugin.signal(Signal.TERM);
      assertThat(plugin.awaitExit(PATIENCE)).isZero();
    }
    assertThat(plugin.output()).contains("API access").doesNotContain(TOKEN);
    assertThat(filesUnder(""))
        .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain(TOKEN));
  }

  @Test
  void oneDamagedCopyIsRepairedAtTheStart() throws Exception {
    importKubeConfig();
    Path copy = filesUnder("etc/mindx-dl/device-plugin").get(0);
    byte[] whole = Files.readAllBytes(copy);
    damage(copy);

    rig.start().awaitLine("API access", PATIENCE);

    assertThat(copy).hasBinaryContent(whole);
  }

  @ParameterizedTest
  @ValueSource(strings = {"node1", ""})
  void aDamagedStoreStopsTheStartBeforeTheKubeletHearsOfUs(String nodeName) throws Exception {
    importKubeConfig();
    for (Path copy : filesUnder("etc/mindx-dl/device-plugin")) {
      damage(copy);
    }
    rig.environment.put("NODE_NAME", nodeName);

    PluginProcess plugin = rig.start();

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(1);
    assertThat(plugin.awaitLine("[Critical]", PATIENCE)).contains("/etc/mindx-dl/device-plugin");
    assertThat(rig.kubelet.registrations()).isEmpty();
  }

  @Test
  void theVendorsImportIsLeftAloneAndOnlyANewImportTakesItsPlace() throws Exception {
    Path folder = Files.createDirectories(rig.root.resolve("etc/mindx-dl/device-plugin/.config"));
    Path vendors = Files.writeString(folder.resolve("config6"), "the vendor's ciphertext");
    rig.environment.put("KUBECONFIG", rig.root.resolve("reading-this-would-fail").toString());

    PluginProcess plugin = rig.start();

    rig.kubelet.awaitAllocatable(NPU, 8);
    assertThat(plugin.awaitLine("config6", PATIENCE))
        .startsWith("[WARN]")
        .contains("cert-importer");

    importKubeConfig();

    assertThat(plugin.awaitLine("API access", PATIENCE)).contains("imported");
    assertThat(vendors).hasContent("the vendor's ciphertext");
  }

  @ParameterizedTest
  @CsvSource({"flag, 2", "variable, 1"})
  void contentGivenInPlaceOfANameIsNotRepeated(String where, int status) throws Exception {
    String content = "users:\n- user: {token: " + TOKEN + "}";
    rig.environment.put("KUBECONFIG", content);

    PluginProcess plugin = where.equals("flag") ? rig.start("-kubeConfig", content) : rig.start();

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(status);
    assertThat(plugin.output()).contains("file's name").doesNotContain(TOKEN);
  }

  @Test
  void aShellsKubeconfigCountsOnlyTogetherWithNodeName() throws Exception {
    rig.environment.put("KUBECONFIG", rig.root.resolve("absent.conf").toString());
    PluginProcess named = rig.start();
    assertThat(named.awaitExit(PATIENCE)).isEqualTo(1);
    assertThat(named.output()).contains("absent.conf");

    rig.environment.remove("NODE_NAME");
    rig.start();
    rig.kubelet.awaitAllocatable(NPU, 8);
  }

  @Test
  void aWrongNodeNameStopsTheStart() throws Exception {
    importKubeConfig();
    rig.environment.put("NODE_NAME", "../pods");

    PluginProcess plugin = rig.start();

    assertThat(plugin.awaitExit(PATIENCE)).isEqualTo(1);
    assertThat(plugin.output()).contains("NODE_NAME is wrong");
  }

  private void importKubeConfig() throws Exception {
    rig.importKubeConfig(
        URI.create("https://127.0.0.1:" + silentServer.getLocalPort()), Optional.empty(), TOKEN);
  }

  private List<Path> filesUnder(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(rig.root.resolve(folder))) {
      return files
          .filter(Files::isRegularFile)
          .filter(file -> file.toFile().length() > 0)
          .sorted()
          .toList();
    }
  }

  private static void damage(Path file) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Files.delete(file);
    Files.write(file, bytes);
  }
}
