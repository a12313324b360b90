package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Converts between the node's IDs and the formats' sets. */
final class ChipSets {
  private ChipSets() {}

  static ChipSet of(Collection<PhysicalId> ids) {
    return ChipSet.copyOf(ids.stream().map(PhysicalId::value).toList());
  }

  /** Returns the IDs in order. */
  static Set<PhysicalId> ids(ChipSet chips) {
    Set<PhysicalId> ids = new TreeSet<>();
    chips.forEach(id -> ids.add(new PhysicalId(id)));
    return ids;
  }

  static ChipSet whole(NodeSnapshot node, Predicate<ChipStatus> test) {
    return of(node.whole().stream().filter(test).map(ChipStatus::id).toList());
  }

  static ChipSet listed(NodeSnapshot node, Predicate<ChipStatus> test) {
    return of(node.listed().stream().filter(test).map(ChipStatus::id).toList());
  }
}
