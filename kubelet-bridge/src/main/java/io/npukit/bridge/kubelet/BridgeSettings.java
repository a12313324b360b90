package io.npukit.bridge.kubelet;

import java.nio.file.Path;
import java.util.Map;

/**
 * How the node is shown to the kubelet. The node's own settings tell whether it counts cores, and
 * whether it is an edge station.
 *
 * @param hostRoot the folder under which the kubelet's and the container runtime's folders lie
 * @param numaHints whether devices carry their NUMA node
 * @param replicas how many containers may share a 310P or 310B; 1 offers whole chips
 * @param byModel whether each model of 310P card is a resource of its own
 * @param renamed other names for whole and shared chips, by device type such as {@code Ascend910}
 */
public record BridgeSettings(
    Path hostRoot,
    boolean numaHints,
    int replicas,
    boolean byModel,
    Map<String, PublicNames> renamed) {

  /**
   * Checks the settings.
   *
   * @throws IllegalArgumentException unless there are 1 to 100 replicas, and just 1 by model
   */
  public BridgeSettings {
    if (replicas < 1 || replicas > DeviceNames.MOST_REPLICAS || (byModel && replicas > 1)) {
      throw new IllegalArgumentException(
          "A chip has 1 to 100 replicas, and 1 when cards are offered by model, got " + replicas);
    }
    renamed = Map.copyOf(renamed);
  }

  /** Offers whole chips and static vNPUs under the vendor's names. */
  public BridgeSettings(Path hostRoot, boolean numaHints) {
    this(hostRoot, numaHints, 1, false, Map.of());
  }
}
