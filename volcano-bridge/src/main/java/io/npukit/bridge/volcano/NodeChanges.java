package io.npukit.bridge.volcano;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.CardId;
import io.npukit.dcmi.Family;
import io.npukit.dcmi.SuperPodInfo;
import io.npukit.kube.KubeJson;
import io.npukit.node.Addressing;
import io.npukit.node.ChipStatus;
import io.npukit.node.Hold;
import io.npukit.node.NodeSnapshot;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NodeMetadata;
import io.npukit.volcano.RecoverLabels;
import io.npukit.volcano.ResetInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the Node should show, and the patch that brings it there. Pure.
 *
 * @param recovered the chips that each recover label should name, by its key
 */
record NodeChanges(
    Map<String, String> labels, Map<String, String> annotations, Map<String, ChipSet> recovered) {

  static NodeChanges of(NodeSnapshot node, DeviceType type) {
    Map<String, String> labels = new HashMap<>(NodeLabels.of(node));
    labels.computeIfPresent(NodeLabels.SERVER_TYPE, (key, value) -> type.rename(value));
    Map<String, String> annotations =
        new HashMap<>(metadata(node, type).map(NodeMetadata::toAnnotations).orElse(Map.of()));
    annotations.put(ResetInfo.KEY, resetInfo(node).toJson());
    return new NodeChanges(
        labels,
        annotations,
        Map.of(
            RecoverLabels.chips(type),
            ChipSets.listed(node, chip -> chip.holds().contains(Hold.RECOVERED)),
            RecoverLabels.network(type),
            ChipSets.listed(node, chip -> chip.holds().contains(Hold.LINK_RECOVERED))));
  }

  /**
   * As the vendor has it, an A3 that we give up on is left to a third party, others to an admin.
   */
  private static ResetInfo resetInfo(NodeSnapshot node) {
    List<ResetInfo.Device> devices =
        node.chips().stream()
            .filter(ChipViews::isGivenUp)
            .map(
                chip ->
                    new ResetInfo.Device(
                        chip.chip().address().card().value(),
                        chip.chip().address().index(),
                        chip.addressing()
                            .flatMap(it -> it.brother().toOptional())
                            .flatMap(brother -> brother.map(CardId::value))
                            .orElse(-1),
                        chip.id().value(),
                        chip.chip().logicId().value()))
            .toList();
    return isA3(node) ? new ResetInfo(devices, List.of()) : new ResetInfo(List.of(), devices);
  }

  private static boolean isA3(NodeSnapshot node) {
    return node.product().filter(product -> product.family() == Family.ASCEND_A3).isPresent();
  }

  /**
   * The scheduler looks each chip up unchecked, so the list is whole or absent. It takes each for a
   * chip that it can give away whole, so one with static vNPUs stays out.
   */
  private static Optional<NodeMetadata> metadata(NodeSnapshot node, DeviceType type) {
    List<ChipStatus> listed = ChipViews.offersCores(node) ? node.listed() : node.whole();
    Map<Integer, NodeMetadata.Address> chips = new HashMap<>();
    for (ChipStatus chip : listed) {
      if (chip.addressing().isEmpty() && chip.availability().listedHealthy()) {
        return Optional.empty();
      }
      Optional<Addressing> known = chip.addressing();
      chips.put(
          chip.id().value(),
          new NodeMetadata.Address(
              known.flatMap(it -> it.ip().toOptional()).orElse(""),
              known
                  .flatMap(it -> it.superPod().toOptional())
                  .map(SuperPodInfo::superDeviceId)
                  .orElse(0L)));
    }
    return Optional.of(new NodeMetadata(type, chips, ChipViews.slot(node), isA3(node)));
  }

  /** Returns a merge patch of the Node, if it needs one. */
  Optional<JsonObject> patch(JsonObject node, boolean holdsRecovered) {
    Map<String, String> presentLabels = KubeJson.texts(node, "metadata", "labels");
    JsonObject newLabels = new JsonObject();
    NodeLabels.changes(labels, presentLabels).forEach(newLabels::addProperty);
    recovered.forEach(
        (key, chips) -> {
          if (holdsRecovered) {
            extended(presentLabels.getOrDefault(key, ""), chips)
                .ifPresent(value -> newLabels.addProperty(key, value));
          } else if (presentLabels.containsKey(key)) {
            newLabels.add(key, JsonNull.INSTANCE);
          }
        });
    JsonObject newAnnotations = annotationChanges(KubeJson.texts(node, "metadata", "annotations"));
    if (newLabels.isEmpty() && newAnnotations.isEmpty()) {
      return Optional.empty();
    }
    JsonObject patch = new JsonObject();
    JsonObject metadata = KubeJson.open(patch, "metadata");
    metadata.add("labels", newLabels);
    metadata.add("annotations", newAnnotations);
    if (!newLabels.isEmpty()) {
      // An admin edits some of these labels too, and may have since we read them.
      metadata.addProperty("resourceVersion", KubeJson.version(node));
    }
    return Optional.of(patch);
  }

  /** We only add to a recover label. Taking a chip off is the admin's way to release it. */
  private static Optional<String> extended(String label, ChipSet chips) {
    try {
      ChipSet present = RecoverLabels.parse(label);
      return present.containsAll(chips)
          ? Optional.empty()
          : Optional.of(RecoverLabels.join(present.union(chips)));
    } catch (FormatException e) {
      return Optional.empty();
    }
  }

  private JsonObject annotationChanges(Map<String, String> present) {
    JsonObject changes = new JsonObject();
    present.keySet().stream()
        .filter(NodeMetadata::isLeftover)
        .forEach(key -> changes.add(key, JsonNull.INSTANCE));
    annotations.forEach(
        (key, value) -> {
          String absent =
              key.equals(ResetInfo.KEY) ? new ResetInfo(List.of(), List.of()).toJson() : null;
          if (!value.equals(present.getOrDefault(key, absent))) {
            changes.addProperty(key, value);
          }
        });
    return changes;
  }
}
