package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.LiveNode;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.PodAnnotations;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the node what the admin has written in ManuallySeparateNPU. Not thread-safe. */
final class Separations {
  private static final Logger LOG = LoggerFactory.getLogger(Separations.class);

  private final LiveNode node;
  private final DeviceType type;
  private String complaint = "";

  Separations(LiveNode node, DeviceType type) {
    this.node = node;
    this.type = type;
  }

  /** Only a clear edit releases a chip. A missing key or ConfigMap does not, nor does a typo. */
  void read(StoredConfigMap stored) {
    Optional<String> text = stored.data(DeviceInfoConfigMap.SEPARATED);
    if (text.isEmpty()) {
      return;
    }
    try {
      node.admin().recordSeparations(ChipSets.ids(type.parse(text.get())));
      complaint = "";
    } catch (FormatException e) {
      ChipSet legible = PodAnnotations.named(type, Map.of(type.resource(), text.get()));
      node.admin()
          .recordSeparations(
              ChipSets.ids(legible.union(ChipSets.of(node.admin().separationsShown()))));
      if (!complaint.equals(e.getMessage())) {
        complaint = String.valueOf(e.getMessage());
        LOG.warn("ManuallySeparateNPU has a mistake, so no chip is released. {}", complaint);
      }
    }
  }

  /**
   * Returns what the key should say. The admin's own text stays while it is true, or has a typo.
   */
  String text(StoredConfigMap stored) {
    Set<PhysicalId> separated = node.admin().separated();
    return stored
        .data(DeviceInfoConfigMap.SEPARATED)
        .filter(text -> !complaint.isEmpty() || separated.equals(node.admin().separationsShown()))
        .orElseGet(() -> type.join(ChipSets.of(separated)));
  }
}
