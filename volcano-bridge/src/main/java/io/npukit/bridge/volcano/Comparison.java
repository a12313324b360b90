package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Ledger;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NodeMetadata;
import io.npukit.volcano.PodAnnotations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts into words where another plugin's publication differs from what ours would be. Pure. */
record Comparison(NodeSnapshot node, DeviceType type, List<BoundPod> pods) {

  /**
   * Returns one sentence for each difference.
   *
   * @throws FormatException if what the other plugin wrote cannot be read
   */
  List<String> against(StoredConfigMap stored, Map<String, String> nodeAnnotations)
      throws FormatException {
    ChipLists theirs =
        ChipLists.from(
            DeviceInfo.parse(stored.data(DeviceInfoConfigMap.DEVICE_INFO).orElse("")).deviceList());
    if (!theirs.type().equals(type)) {
      return List.of("it serves " + theirs.type().name() + ", and we would serve " + type.name());
    }
    // The vendor does not trim its free list, and that alone is not worth a report.
    ChipLists ours = ChipViews.untrimmed(node, type, List.of());
    List<String> differences = new ArrayList<>();
    compareInventory(theirs, NodeMetadata.from(nodeAnnotations), differences);
    compare("unhealthy", ours.unhealthy(), theirs.unhealthy(), differences);
    compare(
        "without a network link", ours.networkUnhealthy(), theirs.networkUnhealthy(), differences);
    compare("free", ours.free(), theirs.free(), differences);
    comparePods(differences);
    return differences;
  }

  private void compareInventory(
      ChipLists theirs, Optional<NodeMetadata> metadata, List<String> differences) {
    ChipSet ours = ChipSets.listed(node, chip -> true);
    // A v3.0 plugin lists no inventory, so the chips that pods hold count as its own too.
    ChipSet implied = theirs.free().union(theirs.unhealthy());
    for (BoundPod pod : pods) {
      implied = pod.wantsChips() ? implied.union(pod.named(type)) : implied;
    }
    compare(
        "present",
        ours,
        metadata
            .map(it -> ChipSet.copyOf(it.chips().keySet()))
            .orElse(implied.union(ChipSets.of(node.occupancy().held()))),
        differences);
    for (ChipStatus chip : node.listed()) {
      Optional<String> ip = chip.addressing().flatMap(it -> it.ip().toOptional());
      Optional<String> theirIp =
          metadata.map(it -> it.chips().get(chip.id().value())).map(NodeMetadata.Address::ip);
      if (chip.addressing().isPresent()
          && theirIp.filter(it -> !it.isEmpty() && !ip.equals(Optional.of(it))).isPresent()) {
        differences.add(
            "%s has the address %s for the running plugin, and %s for us"
                .formatted(node.nameOf(chip.id()), theirIp.get(), ip.orElse("none")));
      }
    }
  }

  private void compare(String state, ChipSet ours, ChipSet theirs, List<String> differences) {
    for (int id : ours.minus(theirs)) {
      differences.add(type.chipName(id) + " is " + state + " for us alone" + reason(id));
    }
    for (int id : theirs.minus(ours)) {
      differences.add(
          type.chipName(id) + " is " + state + " for the running plugin alone" + reason(id));
    }
  }

  private String reason(int id) {
    return node.chips().stream()
        .filter(chip -> chip.id().value() == id && !chip.reason().isEmpty())
        .map(chip -> " (we find: " + chip.reason() + ")")
        .findFirst()
        .orElse("");
  }

  private void comparePods(List<String> differences) {
    Ledger ledger = node.occupancy().ledger();
    for (BoundPod pod : pods) {
      ChipSet given = ChipSets.of(ledger.of(pod.kubeletUid()).chips());
      ChipSet real = pod.namedIn(type, PodAnnotations.REAL);
      if (pod.wantsChips() && pod.isServed(ledger) && !real.isEmpty() && !real.equals(given)) {
        differences.add(
            "the pod %s was given %s, and its AscendReal says %s"
                .formatted(pod.name(), type.join(given), type.join(real)));
      }
    }
  }
}
