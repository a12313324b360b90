package io.npukit.bridge.volcano;

import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Chip;
import io.npukit.dcmi.ChipAddress;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.LogicId;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.Availability;
import io.npukit.node.Capacity;
import io.npukit.node.ChipStatus;
import io.npukit.node.DriverStatus;
import io.npukit.node.Fault;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Tenancy;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Verdicts on chips, written by hand. */
final class Chips {
  private Chips() {}

  static ChipStatus chip(
      Family family, String name, String product, int board, Capacity size, Fault... faults) {
    return new ChipStatus(
        new Chip(
            new PhysicalId(5),
            new LogicId(2),
            new ChipAddress(new CardId(224), 1),
            Optional.of(family),
            name,
            Optional.ofNullable(product),
            OptionalInt.of(board),
            Optional.empty()),
        Availability.AVAILABLE,
        "",
        List.of(faults),
        true,
        true,
        OptionalInt.empty(),
        Optional.ofNullable(size),
        Optional.empty(),
        Set.of(),
        List.of(),
        Optional.empty(),
        false);
  }

  static NodeSnapshot node(ChipStatus... chips) {
    return new NodeSnapshot(
        new DriverStatus(DriverStatus.Condition.WORKING, ""),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of(chips),
        true,
        Tenancy.of(Ledger.EMPTY).occupancy(List.of()),
        List.of());
  }
}
