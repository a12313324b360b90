package io.npukit.cli.node;

import static java.util.stream.Collectors.joining;

import io.npukit.command.control.Answer;
import io.npukit.command.control.Status;
import java.util.ArrayList;
import java.util.List;

/** A node's status for people. Pure. */
final class StatusText {
  private static final String ROW = "%-5s %-10s %-8s %s";
  private static final String INDENT = " ".repeat(6);

  private StatusText() {}

  static List<String> of(Answer answer) {
    Status status = answer.status();
    List<String> lines = new ArrayList<>(heading(status));
    if (status.chips().isEmpty()) {
      lines.addAll(pods(status));
    } else {
      lines.add("");
      lines.addAll(answer.picture().lines().toList());
      lines.add("");
      lines.add(ROW.formatted("CHIP", "HEALTH", "NETWORK", "HELD BY"));
      status.chips().forEach(chip -> lines.addAll(rows(chip)));
    }
    status.separated().stream()
        .filter(id -> status.chip(id).isEmpty())
        .forEach(id -> lines.add("Chip " + id + " is separated."));
    return lines;
  }

  /** Returns the pods that an upgrade of the driver has to wait for. */
  static List<String> pods(Status status) {
    List<String> lines = new ArrayList<>();
    if (!status.podsKnown()) {
      lines.add(
          "The kubelet does not tell which pods hold chips; check with `npu-smi info`, or mount"
              + " /var/lib/kubelet/pod-resources for the plugin.");
    } else {
      lines.add(status.pods().isEmpty() ? "No pod holds a chip." : "These pods still hold chips:");
    }
    status
        .pods()
        .forEach(pod -> lines.add("  " + pod.name() + "  " + String.join(",", pod.devices())));
    return lines;
  }

  static String holders(boolean inUse, List<String> pods) {
    if (pods.isEmpty()) {
      return inUse ? "a pod whose name is not known" : "-";
    }
    return String.join(", ", pods);
  }

  private static List<String> heading(Status status) {
    List<String> lines = new ArrayList<>();
    Status.Plugin plugin = status.plugin();
    String product = status.product().isEmpty() ? "" : ", on " + status.product();
    lines.add("Plugin: " + plugin.version() + ", PID " + plugin.pid() + product);
    if (!plugin.problem().isEmpty() && !plugin.problem().equals(status.driver().detail())) {
      lines.add("Not ready: " + plugin.problem());
    }
    lines.add("Driver: " + status.driver().detail());
    status.driver().gaps().forEach(gap -> lines.add("Missing: " + gap));
    status.policyProblems().forEach(problem -> lines.add("Fault policy: " + problem));
    return lines;
  }

  private static List<String> rows(Status.Chip chip) {
    List<String> rows = new ArrayList<>();
    rows.add(
        ROW.formatted(
            chip.id(),
            chip.isAvailable() ? "healthy" : chip.availability(),
            chip.networkHealthy() ? "ok" : "down",
            holders(chip.inUse(), chip.pods())));
    for (Status.Vnpu vnpu : chip.vnpus()) {
      rows.add(
          "%svNPU %d (%s): %s"
              .formatted(INDENT, vnpu.id(), vnpu.template(), holders(vnpu.inUse(), vnpu.pods())));
    }
    String unexplained =
        chip.faults().stream()
            .filter(fault -> !chip.reason().contains(fault.code()))
            .map(fault -> fault.code() + " (" + fault.level() + ")")
            .collect(joining(", "));
    addUnlessEmpty(rows, "Why: ", chip.reason());
    addUnlessEmpty(rows, "Faults: ", unexplained);
    addUnlessEmpty(rows, "Next: ", chip.next());
    return rows;
  }

  private static void addUnlessEmpty(List<String> rows, String label, String text) {
    if (!text.isEmpty()) {
      rows.add(INDENT + label + text);
    }
  }
}
