package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * All that one node has published, ready to become the allocator's {@link Node}. Read it when the
 * Node or its ConfigMap changes, and call {@code toNode} when its pods do.
 */
public final class NodeReport {
  private final String name;
  private final Map<String, String> labels;
  private final Optional<NodeMetadata> metadata;
  private final DeviceInfo deviceInfo;
  private final ChipLists lists;

  private NodeReport(
      String name,
      Map<String, String> labels,
      Optional<NodeMetadata> metadata,
      DeviceInfo deviceInfo,
      ChipLists lists) {
    this.name = name;
    this.labels = labels;
    this.metadata = metadata;
    this.deviceInfo = deviceInfo;
    this.lists = lists;
  }

  /** Where the chips that may be free come from. Those that a pod names are never free. */
  public enum FreeChips {
    /** The node's free list, which also omits chips that are held without an annotation. */
    PUBLISHED,

    /**
     * Every healthy chip of {@link NodeMetadata}, as in the v7.3 scheduler. A chip is free the
     * moment its pod ends, without a wait for the node.
     */
    SELF_MAINTAINED
  }

  /**
   * Reads a Node's name, labels and annotations, and the value of its ConfigMap.
   *
   * @throws FormatException if the lists or the annotations are malformed, or name different types
   */
  public static NodeReport read(
      String name,
      Map<String, String> labels,
      Map<String, String> annotations,
      DeviceInfo deviceInfo)
      throws FormatException {
    ChipLists lists = ChipLists.from(deviceInfo.deviceList());
    Optional<NodeMetadata> metadata = NodeMetadata.from(annotations);
    DeviceType annotated = metadata.map(NodeMetadata::type).orElse(lists.type());
    if (!annotated.equals(lists.type())) {
      throw new FormatException(
          "The node %s has %s in its ConfigMap and %s in its annotations. %s"
              .formatted(
                  Source.quote(name),
                  lists.type().name(),
                  annotated.name(),
                  Source.RESTART_PLUGIN));
    }
    return new NodeReport(name, Map.copyOf(labels), metadata, deviceInfo, lists);
  }

  /**
   * Reads a node of a type that the caller knows, as it must if the type is renamed.
   *
   * @throws FormatException if the lists or the annotations are malformed, or of another type
   */
  public static NodeReport read(
      DeviceType type,
      String name,
      Map<String, String> labels,
      Map<String, String> annotations,
      DeviceInfo deviceInfo)
      throws FormatException {
    ChipLists lists = ChipLists.from(type, deviceInfo.deviceList());
    return new NodeReport(
        name, Map.copyOf(labels), NodeMetadata.from(type, annotations), deviceInfo, lists);
  }

  /** Returns the node's kind of chip, which {@link PodAnnotations#claim} needs. */
  public DeviceType type() {
    return lists.type();
  }

  /**
   * Returns the node, on the machine that its labels name. Chips that are being reset count as
   * unhealthy, and so does every port of an {@code Ascend910} node that does not report on them.
   *
   * @param livePods the annotations of each pod that is bound, or being bound, to the node and is
   *     neither {@code Succeeded} nor {@code Failed}; terminating pods still hold their chips
   * @throws FormatException if the labels leave the machine open or contradict the chips, or if
   *     {@link FreeChips#SELF_MAINTAINED} is asked of a node without {@link NodeMetadata}
   */
  public Node toNode(FreeChips source, Collection<Map<String, String>> livePods)
      throws FormatException {
    ChipSet held = held(livePods);
    // A v3.0 node lists no chip that is healthy and in use, so only its pods show that one exists.
    ChipSet claimed = metadata.isPresent() ? ChipSet.of() : held;
    Machine machine = ServerShape.of(name, type(), labels, metadata).wire(name, listed(), claimed);
    return node(machine, source, held);
  }

  /**
   * Returns the node on a machine that the caller knows, whatever the labels say. Otherwise as
   * {@link #toNode(FreeChips, Collection)}.
   *
   * @throws FormatException if the node lists a chip that the machine lacks, or if {@link
   *     FreeChips#SELF_MAINTAINED} is asked of a node without {@link NodeMetadata}
   */
  public Node toNode(Machine machine, FreeChips source, Collection<Map<String, String>> livePods)
      throws FormatException {
    ChipSet foreign = listed().minus(machine.chips());
    if (!foreign.isEmpty()) {
      throw new FormatException(
          "The node %s lists chip %s, which this %s lacks. Pass a Machine with the node's IDs."
              .formatted(Source.quote(name), foreign.iterator().next(), machine.name()));
    }
    return node(machine, source, held(livePods));
  }

  private Node node(Machine machine, FreeChips source, ChipSet held) throws FormatException {
    ChipSet unhealthy = lists.unhealthy().union(lists.recovering());
    ChipSet idle = candidates(source).union(unhealthy).minus(held);
    SuperPodSlot slot =
        deviceInfo.slot().or(() -> metadata.map(NodeMetadata::slot)).orElse(SuperPodSlot.UNKNOWN);
    return Node.of(machine, idle)
        .withName(name)
        .withUnhealthy(unhealthy)
        .withNetworkUnhealthy(portsAreUnknown() ? machine.chips() : lists.networkUnhealthy())
        .withSuperPod(slot.superPodId());
  }

  private ChipSet candidates(FreeChips source) throws FormatException {
    if (source == FreeChips.PUBLISHED) {
      return lists.free();
    }
    if (metadata.isEmpty()) {
      throw new FormatException(
          "The node %s lists no whole chips in baseDeviceInfos. Use its published free list."
              .formatted(Source.quote(name)));
    }
    return annotatedChips();
  }

  private boolean portsAreUnknown() {
    return type().isTraining()
        && !deviceInfo.deviceList().containsKey(type().resource() + ChipLists.NETWORK_UNHEALTHY);
  }

  private ChipSet listed() {
    return annotatedChips()
        .union(lists.free())
        .union(lists.unhealthy())
        .union(lists.networkUnhealthy())
        .union(lists.recovering());
  }

  private ChipSet annotatedChips() {
    return metadata.map(known -> ChipSet.copyOf(known.chips().keySet())).orElse(ChipSet.of());
  }

  private ChipSet held(Collection<Map<String, String>> pods) {
    return pods.stream()
        .map(annotations -> PodAnnotations.named(type(), annotations))
        .reduce(ChipSet.of(), ChipSet::union);
  }
}
