package io.npukit.bridge.volcano;

import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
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
  private static final String MANUALLY_SEPARATED = "ManuallySeparateNPU";

  List<ChipFault> of(NodeSnapshot node) {
    List<ChipFault> entries = new ArrayList<>();
    for (ChipStatus chip : node.listed()) {
      int id = chip.id().value();
      // As the vendor rates it: jobs within the node go on, and those across nodes stay away.
      String linkLevel = FaultLevel.PRE_SEPARATE.vendorName();
      if (!chip.networkHealthy() && !chip.holds().contains(Hold.LINK_RECOVERED)) {
        entries.add(
            new ChipFault(
                id,
                ChipFault.Kind.NETWORK,
                linkLevel,
                chip.faults().stream()
                    .filter(Fault::isLinkDown)
                    .map(fault -> code(id, fault, linkLevel))
                    .toList()));
      }
      List<Fault> faults = chip.faults().stream().filter(fault -> !fault.isLinkDown()).toList();
      List<ChipFault.Code> codes =
          faults.stream().map(fault -> code(id, fault, fault.level().vendorName())).toList();
      level(chip, faults)
          .ifPresent(level -> entries.add(new ChipFault(id, ChipFault.Kind.CARD, level, codes)));
    }
    return entries;
  }

  private static Optional<String> level(ChipStatus chip, List<Fault> faults) {
    if (chip.holds().contains(Hold.SEPARATED)) {
      return Optional.of(MANUALLY_SEPARATED);
    }
    Optional<FaultLevel> worst = faults.stream().map(Fault::level).max(Comparator.naturalOrder());
    boolean withdrawnWithoutCode =
        chip.availability() == Availability.WITHDRAWN
            && !chip.holds().contains(Hold.RECOVERED)
            && worst.orElse(FaultLevel.NONE).compareTo(FaultLevel.DEGRADED) <= 0;
    return (withdrawnWithoutCode ? Optional.of(FaultLevel.SEPARATE) : worst)
        .map(FaultLevel::vendorName);
  }

  private ChipFault.Code code(int chip, Fault fault, String level) {
    String code = fault.code().toString();
    long since =
        earlier.stream()
            .filter(entry -> entry.chip() == chip)
            .flatMap(entry -> entry.codes().stream())
            .filter(old -> old.code().equals(code) && old.timeMillis() > 0)
            .mapToLong(ChipFault.Code::timeMillis)
            .findFirst()
            .orElse(nowMillis);
    return new ChipFault.Code(code, since, level);
  }
}
