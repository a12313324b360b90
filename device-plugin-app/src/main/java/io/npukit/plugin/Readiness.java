package io.npukit.plugin;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.node.ChipStatus;
import io.npukit.node.ContainerSetup;
import io.npukit.node.DriverStatus;
import io.npukit.node.NodeSnapshot;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether the plugin is doing its job. Faulty chips are the node's trouble, not its own.
 */
final class Readiness {
  private Readiness() {}

  /**
   * Returns the answer of {@code /readyz}.
   *
   * @param kubeletProblem why the kubelet is not being served
   * @param awaitingCards whether cards that are still booting are worth waiting for
   */
  static ProbeAnswer of(NodeSnapshot node, Optional<String> kubeletProblem, boolean awaitingCards) {
    DriverStatus driver = node.driver();
    if (driver.condition() == DriverStatus.Condition.NO_NPUS
        || driver.condition() == DriverStatus.Condition.PAUSED) {
      // Ready, so that a DaemonSet's roll-out passes over such nodes.
      return ProbeAnswer.passed(driver.detail());
    }
    if (driver.condition() != DriverStatus.Condition.WORKING) {
      return ProbeAnswer.failed(driver.detail());
    }
    if (!node.gaps().isEmpty() && (awaitingCards || node.chips().isEmpty())) {
      return ProbeAnswer.failed("Waiting for chips: " + String.join(" ", node.gaps()));
    }
    List<ChipStatus> listed = node.listed();
    if (!listed.isEmpty() && listed.stream().noneMatch(ChipStatus::answering)) {
      ChipStatus first = listed.get(0);
      return ProbeAnswer.failed(
          "No chip's health can be read. Chip " + first.id().value() + ": " + first.reason() + ".");
    }
    return node.setup()
        .flatMap(ContainerSetup::problem)
        .map(problem -> "No pod can start: " + problem + ".")
        .or(() -> kubeletProblem)
        .map(ProbeAnswer::failed)
        .orElseGet(() -> ProbeAnswer.passed(summary(node)));
  }

  private static String summary(NodeSnapshot node) {
    List<ChipStatus> listed = node.listed();
    long healthy = listed.stream().filter(chip -> chip.availability().listedHealthy()).count();
    StringBuilder text =
        new StringBuilder("Serving " + listed.size() + " chips, " + healthy + " healthy.");
    for (ChipStatus chip : node.chips()) {
      if (!chip.reason().isEmpty()) {
        text.append("\nChip ").append(chip.id().value()).append(": ").append(chip.reason());
        text.append('.');
      }
    }
    return text.toString();
  }
}
