package io.npukit.distribution;

import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.dcmi.SimulatedMachine;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Runs the packaged plugin on a simulated node, and has its JVM list the classes that it loads. */
final class Training implements AutoCloseable {
  private static final String MACHINE = "910-8";
  private static final String RESOURCE = "huawei.com/Ascend910";
  private static final int CHIPS = 8;
  private static final long FAULT = 0x80E18402L;
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String API_TRIED = "A watch failed";

  /** Nothing listens on that port, so the client is loaded and reaches no cluster. */
  private static final String KUBECONFIG =
      """
      apiVersion: v1
      kind: Config
      current-context: training
      contexts: [{name: training, context: {cluster: closed, user: plugin}}]
      clusters: [{name: closed, cluster: {server: "https://127.0.0.1:1"}}]
      users: [{name: plugin, user: {token: not-a-secret}}]
      """;

  private interface Exercise {
    void run(StandInKubelet kubelet, PluginProcess plugin)
        throws InterruptedException, TimeoutException;
  }

  private final Path home;
  private final Path scratch;
  private final Optional<SimulatedLibrary> driver;

  Training(Path home) throws IOException {
    this.home = home;
    this.driver = compileDriver();
    this.scratch = Files.createTempDirectory("npukit");
  }

  List<String> standalone() throws IOException, InterruptedException, TimeoutException {
    return classesOf(
        scratch.resolve("s"),
        List.of(),
        (kubelet, plugin) -> {
          kubelet.awaitAllocatable(RESOURCE, CHIPS);
          kubelet.admit("first", RESOURCE, 4);
          if (driver.isPresent()) {
            driver.get().raise(0, FAULT);
            kubelet.awaitList(RESOURCE, list -> !list.unhealthyIds().isEmpty());
            driver.get().recover(0, FAULT);
          }
          // By then it has read the kubelet's records, as it does soon after each Allocate.
          Thread.sleep(1000);
        });
  }

  List<String> volcano() throws IOException, InterruptedException, TimeoutException {
    Path root = Files.createDirectory(scratch.resolve("v"));
    List<String> sealing =
        List.of(command("cert-importer"), "-hostRoot=" + root, "-kubeConfig=" + kubeConfig());
    try (PluginProcess importer = PluginProcess.start(sealing, java())) {
      if (importer.awaitExit(PATIENCE) != 0) {
        throw new IOException("cert-importer failed: " + importer.output());
      }
    }
    return classesOf(
        root,
        List.of("-volcanoType=true", "-metricsAddress=127.0.0.1:0"),
        (kubelet, plugin) -> {
          kubelet.awaitAllocatable(RESOURCE, CHIPS);
          plugin.awaitLine(API_TRIED, PATIENCE);
        });
  }

  List<String> dra() throws IOException, InterruptedException, TimeoutException {
    return classesOf(
        scratch.resolve("d"),
        List.of("-dra=true", "-kubeConfig=" + kubeConfig()),
        (kubelet, plugin) -> kubelet.dra().awaitRegistrations(1));
  }

  private List<String> classesOf(Path root, List<String> flags, Exercise exercise)
      throws IOException, InterruptedException, TimeoutException {
    SimulatedHost.layOut(Files.createDirectories(root), SimulatedMachine.named(MACHINE));
    Path list = root.resolve("classes.txt");
    List<String> command = new ArrayList<>(List.of(command("device-plugin"), "-hostRoot=" + root));
    command.addAll(flags);
    command.add(driver.map(it -> "-trustOwner=" + it.owner()).orElse("-simulate=" + MACHINE));
    Map<String, String> environment = java();
    driver.ifPresent(it -> environment.putAll(it.environment()));
    environment.put("JAVA_OPTS", "-XX:DumpLoadedClassList=" + list);
    if (!flags.isEmpty()) {
      environment.put("NODE_NAME", "training");
    }
    try (StandInKubelet kubelet = StandInKubelet.builder(root).patience(PATIENCE).start();
        PluginProcess plugin = PluginProcess.start(command, environment)) {
      try {
        exercise.run(kubelet, plugin);
      } catch (IllegalStateException e) {
        throw new IOException("The plugin does not serve. It printed:\n" + plugin.output(), e);
      }
    }
    return Files.readAllLines(list);
  }

  private static Optional<SimulatedLibrary> compileDriver() {
    try {
      return Optional.of(SimulatedLibrary.create(MACHINE));
    } catch (IOException e) {
      System.err.println(
          "JNA's classes stay out of the archive, so the plugin starts later. " + e.getMessage());
      return Optional.empty();
    }
  }

  private static Map<String, String> java() {
    return new HashMap<>(Map.of("JAVA_HOME", System.getProperty("java.home")));
  }

  private String command(String name) {
    return home.resolve("bin").resolve(name).toString();
  }

  private Path kubeConfig() throws IOException {
    return Files.writeString(scratch.resolve("kubeconfig"), KUBECONFIG);
  }

  @Override
  public void close() throws IOException {
    if (driver.isPresent()) {
      driver.get().close();
    }
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
