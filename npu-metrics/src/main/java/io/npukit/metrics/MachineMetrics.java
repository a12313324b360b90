package io.npukit.metrics;

import io.npukit.dcmi.Family;
import io.npukit.node.ChipStatus;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The vendor's metrics of the whole node. Pure. */
record MachineMetrics(Families into) {
  void versions(Schedule schedule, String version, Optional<String> driverVersion) {
    if (schedule.isOn(Group.VERSION)) {
      into.gauge("npu_exporter_version_info", "As a label.", 1, "exporterVersion", version);
    }
    if (schedule.isOn(Group.NODE_BASE) && driverVersion.isPresent()) {
      into.gauge(
          "node_base_info",
          "Versions, as labels.",
          1,
          "exporterVersion",
          version,
          "driverVersion",
          driverVersion.get());
    }
  }

  /** Counts the chips that the driver lists, given each one's sample of the group {@code npu}. */
  void counts(List<ChipStatus> chips, Function<ChipStatus, List<Point>> sample) {
    int devices =
        chips.stream().mapToInt(it -> is310P(it) ? Math.max(1, it.vnpus().size()) : 1).sum();
    into.gauge("machine_npu_nums", "Chips; a split 310P counts once for each vNPU.", devices);
    long cards =
        chips.stream()
            .filter(it -> is310P(it) || MemoryReadings.hasHbm(it.chip()))
            .map(it -> it.chip().address().card())
            .distinct()
            .count();
    if (cards > 0) {
      into.gauge("machine_card_nums", "Cards.", (double) cards);
    }
    List<Point> health =
        chips.stream()
            .flatMap(chip -> sample.apply(chip).stream())
            .filter(point -> point.name().equals(ChipReadings.HEALTH))
            .toList();
    double healthy = health.stream().mapToDouble(Point::value).sum();
    into.gauge("machine_healthy_npu_nums", "Chips with no alarm.", healthy);
    into.gauge("machine_unhealthy_npu_nums", "Chips with an alarm.", health.size() - healthy);
    into.gauge(
        "machine_unknown_npu_nums", "Chips whose health is unread.", chips.size() - health.size());
  }

  private static boolean is310P(ChipStatus chip) {
    return chip.chip().family().equals(Optional.of(Family.ASCEND_310P));
  }
}
