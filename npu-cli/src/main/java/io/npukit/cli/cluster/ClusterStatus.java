package io.npukit.cli.cluster;

import java.util.List;

/**
 * The shape of {@code npukit status --cluster --json}. docs/npukit.md describes each field, and
 * scripts rely on the names.
 */
public record ClusterStatus(
    int nodes, List<FaultyChip> chips, boolean podsKnown, List<Problem> problems) {

  /** A chip that is unhealthy, cut off, separated or being reset, or that has a fault. */
  public record FaultyChip(
      String node,
      int id,
      String name,
      boolean healthy,
      boolean networkHealthy,
      boolean separated,
      boolean resetting,
      List<Fault> faults,
      List<String> pods,
      long updateTime) {

    FaultyChip withPods(List<String> names) {
      return new FaultyChip(
          node, id, name, healthy, networkHealthy, separated, resetting, faults, names, updateTime);
    }
  }

  /** A fault of the {@code chip} or of its {@code network} port. The code may be empty. */
  public record Fault(String kind, String code, String level) {}

  /** What could not be read. The node is empty if it concerns no single one. */
  public record Problem(String node, String message) {}
}
