package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Our plugin's other ways to start. Their API server is a closed port on loopback. */
final class Modes {
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: bench
      contexts: [{name: bench, context: {cluster: closed, user: plugin}}]
      clusters: [{name: closed, cluster: {server: "https://127.0.0.1:1"}}]
      users: [{name: plugin, user: {token: not-a-secret}}]
      """;
  private static final String METRICS = "-metricsAddress=127.0.0.1:0";

  private Modes() {}

  static List<Subject> of(List<String> standalone, Cleanup cleanup)
      throws IOException, InterruptedException, TimeoutException, URISyntaxException {
    Path sealed = cleanup.open(HostRoot::createTemporary).path();
    Path plain = Files.writeString(sealed.resolve("plain.conf"), KUBECONFIG);
    seal(plain, sealed, cleanup);
    String flag = "-kubeConfig=" + plain;
    return List.of(
        mode("with metrics", standalone, Optional.empty(), METRICS),
        mode("with a sealed KubeConfig", standalone, Optional.of(sealed)),
        mode("Volcano and metrics", standalone, Optional.empty(), "-volcanoType", METRICS, flag),
        mode("DRA, until registered", standalone, Optional.empty(), "-dra", flag));
  }

  private static Subject mode(
      String name, List<String> standalone, Optional<Path> root, String... flags) {
    List<String> command = Stream.concat(standalone.stream(), Stream.of(flags)).toList();
    return new Subject(
        name, command, Map.of("NODE_NAME", "node-1"), root, command.contains("-dra"));
  }

  private static void seal(Path kubeConfig, Path root, Cleanup cleanup)
      throws IOException, InterruptedException, TimeoutException, URISyntaxException {
    List<String> command =
        List.of(
            OwnLauncher.built("distribution/target/npukit/bin/cert-importer").toString(),
            "-hostRoot=" + root,
            "-kubeConfig=" + kubeConfig,
            "-n");
    PluginProcess importer = cleanup.open(() -> PluginProcess.start(command, Map.of()));
    if (importer.awaitExit(Duration.ofMinutes(1)) != 0) {
      throw new IOException("cert-importer failed: " + importer.output());
    }
  }
}
