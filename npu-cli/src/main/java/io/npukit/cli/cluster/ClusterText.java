package io.npukit.cli.cluster;

import io.npukit.cli.cluster.ClusterStatus.Fault;
import io.npukit.cli.cluster.ClusterStatus.FaultyChip;
import java.util.ArrayList;
import java.util.List;

/** The cluster's faulty chips for people. Pure. */
public final class ClusterText {
  private static final int LONGEST_WORD = 40;
  private static final int WIDEST_COLUMN = 63;

  private ClusterText() {}

  /** Returns the lines to print. */
  public static List<String> of(ClusterStatus status) {
    List<String> lines = new ArrayList<>();
    if (!status.chips().isEmpty()) {
      List<List<String>> rows = new ArrayList<>();
      rows.add(List.of("NODE", "CHIP", "STATE", "FAULTS", "PODS"));
      status.chips().forEach(chip -> rows.add(row(chip, status.podsKnown())));
      lines.addAll(table(rows));
      lines.add("");
    }
    lines.add(summary(status));
    status
        .problems()
        .forEach(
            problem ->
                lines.add(
                    "Not read: "
                        + (problem.node().isEmpty() ? "" : "node " + problem.node() + ": ")
                        + problem.message()));
    return lines;
  }

  private static String summary(ClusterStatus status) {
    if (status.nodes() == 0) {
      return "No node publishes a device-info ConfigMap. A plugin does that once it has NODE_NAME and credentials.";
    }
    return "Faulty chips: %d, on %d of the %d nodes that publish their chips."
        .formatted(
            status.chips().size(),
            status.chips().stream().map(FaultyChip::node).distinct().count(),
            status.nodes());
  }

  private static List<String> row(FaultyChip chip, boolean podsKnown) {
    String state =
        (chip.healthy() ? "healthy" : "unhealthy")
            + (chip.networkHealthy() ? "" : ", network down")
            + (chip.separated() ? ", separated" : "")
            + (chip.resetting() ? ", resetting" : "");
    return List.of(
        chip.node(),
        chip.name(),
        state,
        orDash(chip.faults().stream().map(ClusterText::fault).toList()),
        podsKnown ? orDash(chip.pods()) : "unknown");
  }

  private static String fault(Fault fault) {
    return ((fault.kind().equals("network") ? "network " : "") + cut(fault.code()))
        .strip()
        .concat(" (" + cut(fault.level()) + ")")
        .strip();
  }

  private static String cut(String word) {
    return word.length() > LONGEST_WORD ? word.substring(0, LONGEST_WORD) + "..." : word;
  }

  private static String orDash(List<String> items) {
    return items.isEmpty() ? "-" : String.join(", ", items);
  }

  private static List<String> table(List<List<String>> rows) {
    StringBuilder format = new StringBuilder();
    for (int column = 0; column < rows.get(0).size() - 1; column++) {
      int width = 0;
      for (List<String> row : rows) {
        width = Math.max(width, row.get(column).length());
      }
      format.append("%-").append(Math.min(width, WIDEST_COLUMN)).append("s  ");
    }
    String line = format + "%s";
    return rows.stream().map(row -> line.formatted(row.toArray())).toList();
  }
}
