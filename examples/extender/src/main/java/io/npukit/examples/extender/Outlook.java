package io.npukit.examples.extender;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Node;
import io.npukit.volcano.DeviceType;
import java.util.List;

/** What is known of a node's chips at one moment. The nodes in it have no name. */
sealed interface Outlook {
  /** The node cannot be judged. The reason does not name it, so that the scheduler can sum up. */
  record Unknown(String reason) implements Outlook {}

  /**
   * No pod waits for its chips.
   *
   * @param node has those chips free that the plugin lists as free and no pod has
   * @param unsure healthy chips that no pod names, but that the plugin does not list either. Mostly
   *     a pod has just left them
   */
  record Settled(DeviceType type, Node node, ChipSet unsure) implements Outlook {}

  /**
   * Pods wait for their chips.
   *
   * @param before the node without the burst
   * @param burst the pods that have waited since it was last settled, with those served by now,
   *     since annotations need not arrive in the order of admission
   * @param foreseeable whether {@code before} is exactly what the plugin began to choose from
   */
  record Filling(DeviceType type, Node before, List<Demand> burst, boolean foreseeable)
      implements Outlook {}
}
