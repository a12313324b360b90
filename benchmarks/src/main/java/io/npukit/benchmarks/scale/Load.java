package io.npukit.benchmarks.scale;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.kubelet.StandInKubelet;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;

/** One thing that a node has many of, at one size, and the operation that it could slow down. */
interface Load {
  /** What surrounds the plugin. */
  record Surroundings(Path root, SimulatedLibrary driver, StandInKubelet kubelet) {}

  /** Returns the size in words. */
  String size();

  /** Returns the operation in words. */
  String operation();

  String machine();

  /** Fills the node before the plugin starts, and returns the flags that the plugin needs. */
  List<String> prepare(Surroundings node) throws IOException;

  /** Waits until the plugin offers every device. */
  void awaitServed(StandInKubelet kubelet);

  /** Carries out the operation, and leaves the node as large as it was. */
  void operate(Surroundings node, PluginProcess plugin, int turn)
      throws IOException, InterruptedException, TimeoutException;
}
