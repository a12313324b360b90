package io.npukit.benchmarks.scale;

import io.npukit.benchmarks.support.Cleanup;
import io.npukit.benchmarks.support.HostRoot;
import io.npukit.benchmarks.support.OwnLauncher;
import io.npukit.testkit.dcmi.SimulatedHost;
import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/**
 * The packaged plugin under one load.
 *
 * @param startCpu what it had used when it offered every device
 */
record LoadedNode(
    Load load, Load.Surroundings surroundings, PluginProcess plugin, Duration startCpu) {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Starts the plugin on a node that is already full. It runs until {@code cleanup} is closed. */
  static LoadedNode start(Load load, Cleanup cleanup) throws IOException, URISyntaxException {
    SimulatedLibrary driver = cleanup.open(() -> SimulatedLibrary.create(load.machine()));
    Path root = cleanup.open(HostRoot::createTemporary).path();
    SimulatedHost.layOut(root, driver.machine());
    StandInKubelet kubelet =
        cleanup.open(() -> StandInKubelet.builder(root).patience(PATIENCE).start());
    Load.Surroundings surroundings = new Load.Surroundings(root, driver, kubelet);
    List<String> command = new ArrayList<>(OwnLauncher.command(root.toString(), driver));
    command.addAll(load.prepare(surroundings));
    PluginProcess plugin = cleanup.open(() -> PluginProcess.start(command, driver.environment()));
    try {
      load.awaitServed(kubelet);
    } catch (IllegalStateException e) {
      throw new IOException(e.getMessage() + " The plugin printed:\n" + plugin.output(), e);
    }
    return new LoadedNode(load, surroundings, plugin, plugin.cpuTime());
  }

  /** Carries out the operations, and returns the plugin's CPU time for each, in milliseconds. */
  double operate(int firstTurn, int count)
      throws IOException, InterruptedException, TimeoutException {
    Duration before = plugin.cpuTime();
    for (int turn = firstTurn; turn < firstTurn + count; turn++) {
      load.operate(surroundings, plugin, turn);
    }
    return plugin.cpuTime().minus(before).toMillis() / (double) count;
  }
}
