package io.npukit.benchmarks.metrics;

import static io.npukit.testkit.dcmi.SimulatedLibrary.ALL_CHIPS;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.testkit.dcmi.SimulatedHccnTool;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.metrics.Scrape;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** The packaged plugin on a node whose every chip has a pod and a process. */
final class BusyNode {
  static final String MACHINE = "A3-16";
  private static final int CHIPS = 16;
  private static final String RESOURCE = "huawei.com/Ascend910";
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** What the plugin has used so far, by itself and in the children that it has waited for. */
  record Usage(long atNanos, Duration own, Duration tools, double mebibytes) {
    double ownPercentSince(Usage before) {
      return 100.0 * own.minus(before.own).toNanos() / (atNanos - before.atNanos);
    }

    double toolsPercentSince(Usage before) {
      return 100.0 * tools.minus(before.tools).toNanos() / (atNanos - before.atNanos);
    }
  }

  private final SimulatedLibrary driver;
  private final PluginProcess plugin;
  private int port;
  private int turn;

  private BusyNode(SimulatedLibrary driver, PluginProcess plugin) {
    this.driver = driver;
    this.plugin = plugin;
  }

  static BusyNode start(Cleanup cleanup, boolean metrics) throws IOException, URISyntaxException {
    SimulatedLibrary driver = cleanup.open(() -> SimulatedLibrary.create(MACHINE));
    Path root = cleanup.open(HostRoot::createTemporary).path();
    SimulatedHost.layOut(root, driver.machine());
    SimulatedHccnTool.install(root);
    StandInKubelet kubelet =
        cleanup.open(() -> StandInKubelet.builder(root).patience(PATIENCE).start());
    List<String> command = new ArrayList<>(OwnLauncher.command(root.toString(), driver));
    if (metrics) {
      command.add("-metricsAddress=127.0.0.1:0");
    }
    PluginProcess plugin = cleanup.open(() -> PluginProcess.start(command, driver.environment()));
    kubelet.awaitAllocatable(RESOURCE, CHIPS);
    for (int job = 0; job < CHIPS / 2; job++) {
      kubelet.admit("training-job-worker-" + job, RESOURCE, 2);
    }
    driver.machine().physicalIds().forEach(chip -> driver.setProcessCount(chip, 1));
    return new BusyNode(driver, plugin);
  }

  /** Waits until the slowest groups and the pods are shown, and returns the number of series. */
  int awaitFullPage() throws IOException, InterruptedException, TimeoutException {
    port = OwnLauncher.metricsPort(plugin);
    for (long second = 0; second < PATIENCE.toSeconds(); second++) {
      Scrape page = Scrape.of(port);
      if (Stream.of(
              "npu_container_info",
              "npu_chip_info_process_info",
              "npu_chip_optical_temp",
              "npu_chip_link_speed",
              "npu_chip_info_rx_ecn_num",
              "npu_chip_info_hccs_bandwidth_info_total_tx")
          .allMatch(name -> page.find(name).size() == CHIPS)) {
        return page.series().size();
      }
      Thread.sleep(1000);
    }
    throw new TimeoutException(
        "The page stays incomplete. The plugin printed:\n" + plugin.output());
  }

  /** The simulated readings are constant, and a page that never changes would be cheaper. */
  void changeReadings() {
    turn++;
    Stream.of(
            "dcmi_get_device_temperature",
            "dcmi_get_device_multi_utilization_rate",
            SimulatedLibrary.AI_CORE_RATE,
            SimulatedLibrary.HBM_RATE,
            SimulatedLibrary.HCCS_COUNTERS_64)
        .forEach(function -> driver.answer(function, ALL_CHIPS, 30 + turn % 61));
  }

  /** Returns the nanoseconds from the request to the unpacked page. */
  long timeScrape() throws IOException {
    long start = System.nanoTime();
    Scrape.fetch(port, true);
    return System.nanoTime() - start;
  }

  Usage usage() throws IOException {
    String stat = Files.readString(Path.of("/proc/" + plugin.pid() + "/stat"));
    // Fields 16 and 17 of proc_pid_stat(5), in hundredths of a second.
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
    Duration tools =
        Duration.ofMillis(10 * (Long.parseLong(fields[13]) + Long.parseLong(fields[14])));
    return new Usage(
        System.nanoTime(), plugin.cpuTime(), tools, plugin.residentBytes() / 1048576.0);
  }
}
