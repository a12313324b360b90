package io.npukit.bridge.volcano;

import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.DriverStatus;
import io.npukit.node.Fault;
import io.npukit.node.FaultLevel;
import io.npukit.node.Hold;
import io.npukit.node.NodeSnapshot;
import io.npukit.volcano.ChipFault;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The entries of the ConfigMap's fault list. Pure.
 *
 * @param earlier the entries before these; a code that is still active keeps its time from there
 */
record FaultEntries(List<ChipFault> earlier, long nowMillis) {
  List<ChipFault> of(NodeSnapshot node) {
    List<ChipFault> entries = new ArrayList<>();
    for (ChipStatus chip : node.listed()) {
      int id = chip.id().value();
      chip.faults().stream()
          .filter(fault -> fault.isLinkDown() && fault.level().compareTo(FaultLevel.HARMLESS) > 0)
          .forEach(
              fault ->
                  entries.add(
                      new ChipFault(
                          id,
                          ChipFault.Kind.NETWORK,
                          fault.level().vendorName(),
                          List.of(code(id, fault)))));
      List<Fault> faults = chip.faults().stream().filter(fault -> !fault.isLinkDown()).toList();
      List<ChipFault.Code> codes = faults.stream().map(fault -> code(id, fault)).toList();
      level(node, chip, faults)
          .ifPresent(level -> entries.add(new ChipFault(id, ChipFault.Kind.CARD, level, codes)));
    }
    return entries;
  }

  private static Optional<String> level(NodeSnapshot node, ChipStatus chip, List<Fault> faults) {
    if (chip.holds().contains(Hold.SEPARATED)) {
      return Optional.of(FaultLevel.MANUALLY_SEPARATE.vendorName());
    }
    Optional<FaultLevel> worst = faults.stream().map(Fault::level).max(Comparator.naturalOrder());
    boolean withdrawnWithoutCode =
        chip.availability() == Availability.WITHDRAWN
            && !chip.holds().contains(Hold.RECOVERED)
            && !ChipViews.isUnderReset(chip)
            && node.driver().condition() != DriverStatus.Condition.PAUSED
            && worst.orElse(FaultLevel.NONE).compareTo(FaultLevel.DEGRADED) <= 0;
    return (withdrawnWithoutCode ? Optional.of(FaultLevel.SEPARATE) : worst)
        .map(FaultLevel::vendorName);
  }

  private ChipFault.Code code(int chip, Fault fault) {
    String code = fault.code().toString();
    long since =
        earlier.stream()
            .filter(entry -> entry.chip() == chip)
            .flatMap(entry -> entry.codes().stream())
            .filter(old -> old.code().equals(code) && old.timeMillis() > 0)
            .mapToLong(ChipFault.Code::timeMillis)
            .findFirst()
            .orElse(nowMillis);
    return new ChipFault.Code(code, since, fault.level().vendorName());
  }
}
