package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.reset.Resets;
import io.npukit.node.vnpu.Slice;
import java.util.List;
import java.util.Map;

/** The part of the node's state that outlives the process. Each component has its own file. */
record Stored(
    Ledger ledger,
    Holds holds,
    Map<PhysicalId, FaultHistory> histories,
    Resets resets,
    List<Slice> slices) {
  static final Stored NOTHING =
      new Stored(Ledger.EMPTY, Holds.NONE, Map.of(), Resets.NONE, List.of());
}
