package io.npukit.examples.demo;

import io.npukit.testkit.kubelet.DeviceList;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The real plugin and a stand-in kubelet, in a temporary folder. Any thread may close it. */
final class SimulatedServer implements AutoCloseable {
  static final String MACHINE = "910-8";
  static final String RESOURCE = "huawei.com/Ascend910";
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Path launcher;
  private volatile @Nullable Path root;
  private volatile @Nullable StandInKubelet kubelet;
  private volatile @Nullable PluginProcess plugin;
  private volatile boolean closed;

  SimulatedServer(Path launcher) {
    this.launcher = launcher;
  }

  /** Returns the plugin's command line. */
  synchronized List<String> start() throws IOException {
    if (closed) {
      throw new IOException("the demo was stopped");
    }
    // The name is short because a socket's path holds only 107 bytes.
    Path folder = Files.createTempDirectory("npukit");
    root = folder;
    kubelet = StandInKubelet.start(folder);
    List<String> command =
        List.of(launcher.toString(), "-simulate=" + MACHINE, "-hostRoot=" + folder);
    plugin = PluginProcess.start(command, Map.of());
    return command;
  }

  StandInKubelet kubelet() {
    return Objects.requireNonNull(kubelet);
  }

  /** Waits until the plugin's latest list matches; gives up at once if the plugin exits. */
  DeviceList awaitList(Predicate<DeviceList> wanted) throws InterruptedException, TimeoutException {
    long start = System.nanoTime();
    while (Objects.requireNonNull(plugin).isAlive()) {
      Optional<DeviceList> list = kubelet().currentList(RESOURCE).filter(wanted);
      if (list.isPresent()) {
        return list.get();
      }
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new TimeoutException("the plugin did not send the expected device list");
      }
      Thread.sleep(10);
    }
    throw new IllegalStateException("the plugin exited with status " + awaitExit());
  }

  /** Replaces the simulated driver's faults: a physical ID and a code on each line. */
  synchronized void setFaults(String... lines) throws IOException {
    Path file = kubelet().devicePlugins().resolve("npukit/simulated-faults");
    Path draft = Files.write(file.resolveSibling("simulated-faults.new"), List.of(lines));
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Sends SIGTERM and returns the exit status. */
  int stopPlugin() throws IOException, InterruptedException, TimeoutException {
    Objects.requireNonNull(plugin).signal(PluginProcess.Signal.TERM);
    return awaitExit();
  }

  private int awaitExit() throws InterruptedException, TimeoutException {
    return Objects.requireNonNull(plugin).awaitExit(PATIENCE);
  }

  String pluginOutput() {
    return plugin == null ? "The plugin did not start." : "The plugin said:\n" + plugin.output();
  }

  boolean isClosed() {
    return closed;
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    if (plugin != null) {
      plugin.close();
    }
    if (kubelet != null) {
      kubelet.close();
    }
    if (root != null) {
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException e) {
        System.err.println("Cannot delete " + root + ": " + e + ". Delete it yourself.");
      }
    }
  }
}
