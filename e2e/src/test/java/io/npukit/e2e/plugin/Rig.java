package io.npukit.e2e.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.npukit.e2e.Checkout;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One node for one test: a host root, the simulated libdcmi.so, the stand-in kubelet, and the
 * packaged plugin as a process of its own. A failed test prints the plugin's output.
 */
public final class Rig implements AfterEachCallback {
  public static final Duration PATIENCE = Duration.ofSeconds(60);
  public static final String NPU = "huawei.com/Ascend910";
  public static final long SEPARATE = 0x80E18402L;
  public static final String LAUNCHER =
      Checkout.DISTRIBUTION.resolve("bin/device-plugin").toString();

  public final Map<String, String> environment = new HashMap<>();
  private final List<PluginProcess> plugins = new ArrayList<>();
  public Path root;
  public SimulatedLibrary library;
  public StandInKubelet kubelet;

  public Rig node(String machine) throws IOException {
    return node(SimulatedLibrary.builder(machine), UnaryOperator.identity());
  }

  public Rig node(SimulatedLibrary.Builder driver, UnaryOperator<StandInKubelet.Builder> traits)
      throws IOException {
    root = Files.createTempDirectory("npu");
    library = driver.create();
    SimulatedHost.layOut(root, library.machine());
    environment.putAll(library.environment());
    kubelet = traits.apply(StandInKubelet.builder(root)).start();
    return this;
  }

  /** Starts the plugin on a 910 server, and waits for its eight chips. */
  public PluginProcess serve910(String... flags) throws IOException {
    PluginProcess plugin = node("910-8").start(flags);
    kubelet.awaitAllocatable(NPU, 8);
    return plugin;
  }

  public PluginProcess start(String... flags) throws IOException {
    return start(List.of(LAUNCHER), flags);
  }

  public PluginProcess start(List<String> program, String... flags) throws IOException {
    return launch(program, List.of("-listWatchPeriod=3", "-metricsAddress=127.0.0.1:0"), flags);
  }

  /** Starts the packaged exporter on a port of loopback. */
  public PluginProcess startExporter(int port, String... flags) throws IOException {
    String launcher = Path.of(LAUNCHER).resolveSibling("npu-exporter").toString();
    return launch(List.of(launcher), List.of("-ip=127.0.0.1", "-port=" + port), flags);
  }

  private PluginProcess launch(List<String> program, List<String> usual, String... flags)
      throws IOException {
    // Whatever runs the tests may ignore SIGHUP or SIGINT, and children would inherit that.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal"));
    command.addAll(program);
    command.add("-hostRoot=" + root);
    command.addAll(usual);
    if (library.owner() != 0) {
      command.add("-trustOwner=" + library.owner());
    }
    command.addAll(List.of(flags));
    PluginProcess plugin = PluginProcess.start(command, environment);
    plugins.add(plugin);
    return plugin;
  }

  /**
   * Seals a KubeConfig with a token through the packaged importer, which deletes the plain file.
   */
  public void importKubeConfig(URI server, Optional<Path> authority, String token)
      throws Exception {
    Path plain = root.resolve("plugin.conf");
    Files.writeString(
        plain,
        """
        apiVersion: v1
        kind: Config
        current-context: c
        contexts: [{name: c, context: {cluster: k, user: u}}]
        clusters: [{name: k, cluster: {server: "%s"%s}}]
        users: [{name: u, user: {token: "%s"}}]
        """
            .formatted(
                server,
                authority.map(file -> ", certificate-authority: " + file).orElse(""),
                token));
    List<String> command =
        List.of(
            Path.of(LAUNCHER).resolveSibling("cert-importer").toString(),
            "-hostRoot=" + root,
            "-kubeConfig=" + plain,
            "-cpt=dp");
    try (PluginProcess importer = PluginProcess.start(command, Map.of())) {
      assertThat(importer.awaitExit(PATIENCE)).as(importer.output()).isZero();
    }
    assertThat(plain).doesNotExist();
  }

  Path socket() {
    return kubelet.devicePlugins().resolve("Ascend910.sock");
  }

  public void awaitUnhealthy(int... chips) {
    kubelet.awaitList(NPU, list -> list.unhealthyIds().equals(ids(chips)));
  }

  /** Waits until the process serves HTTP, and returns the port. */
  public static int portOf(PluginProcess process) throws Exception {
    return Integer.parseInt(
        process.awaitLine("are served on port", PATIENCE).replaceFirst(".* port (\\d+)\\.$", "$1"));
  }

  /** Waits until the probe gives this status with this text in its body, and returns the body. */
  public static String awaitProbe(PluginProcess plugin, String path, int status, String text)
      throws Exception {
    int port = portOf(plugin);
    HttpClient client = HttpClient.newHttpClient();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build();
    return await()
        .atMost(PATIENCE)
        .until(
            () -> {
              var response = client.send(request, HttpResponse.BodyHandlers.ofString());
              return response.statusCode() + " " + response.body();
            },
            answer -> answer.startsWith(status + " ") && answer.contains(text));
  }

  public static List<String> ids(int... chips) {
    return IntStream.of(chips).mapToObj(chip -> "Ascend910-" + chip).toList();
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    for (PluginProcess plugin : plugins) {
      plugin.close();
      if (context.getExecutionException().isPresent()) {
        System.out.println(plugin.output());
      }
    }
    if (kubelet == null) {
      return;
    }
    kubelet.close();
    List<String> violations = library.violations();
    library.close();
    delete(root);
    assertThat(violations).as("misuse of the driver").isEmpty();
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
