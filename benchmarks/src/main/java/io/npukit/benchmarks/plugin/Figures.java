package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Samples;
import java.util.Map;

/**
 * What one run measured.
 *
 * @param otherStarts by the name of the mode, in the order to show
 */
record Figures(Costs plugin, Costs floor, Map<String, Samples> otherStarts, Samples faults) {
  /**
   * What is measured of the plugin and of the floor alike.
   *
   * @param idleCores CPU time over wall time while nothing was asked
   */
  record Costs(
      Samples starts,
      Samples firstAllocations,
      Samples laterAllocations,
      long residentBytes,
      double idleCores) {}
}
