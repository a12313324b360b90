package io.npukit.benchmarks.volcano;

import io.npukit.benchmarks.support.Samples;
import java.util.Map;

/**
 * What one run measured.
 *
 * @param awaitedCalls API calls that all the admissions of cached pods together waited for
 * @param cached admissions of pods that the plugin was known to have seen
 * @param justBound admissions that began as soon as the API server had accepted the Binding
 * @param podBytes the mean size of the node's other pods in JSON
 * @param residentBytes the most of all readings
 * @param load the machine's one-minute load average after the pods or the faults, if that is higher
 */
record Figures(
    long awaitedCalls,
    Samples cached,
    Samples justBound,
    Samples faults,
    Samples exits,
    Idle idle,
    long podBytes,
    long residentBytes,
    double load) {

  /**
   * What the plugin did while nothing changed.
   *
   * @param requests by verb and resource
   * @param cores CPU time over wall time
   */
  record Idle(Map<String, Long> requests, double minutes, double cores) {
    double requestsPerMinute() {
      return requests.values().stream().mapToLong(Long::longValue).sum() / minutes;
    }
  }
}
