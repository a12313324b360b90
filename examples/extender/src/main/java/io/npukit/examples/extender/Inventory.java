package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Node;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NodeReport;
import java.util.List;
import java.util.Map;

/**
 * A node's chips, as its Node and its ConfigMap show them.
 *
 * @param idle the node with every healthy chip free
 * @param listedFree the plugin's free list
 */
record Inventory(DeviceType type, Node idle, ChipSet listedFree) {
  /** The parts of a Node that say how its chips are wired. */
  record Marks(Map<String, String> labels, Map<String, String> annotations) {
    static final List<String> FIELDS =
        List.of("metadata.name", "metadata.labels", "metadata.annotations");

    Marks {
      labels = Map.copyOf(labels);
      annotations = Map.copyOf(annotations);
    }

    static Marks of(JsonObject node) {
      return new Marks(
          KubeJson.texts(node, "metadata", "labels"),
          KubeJson.texts(node, "metadata", "annotations"));
    }
  }

  /** Reads a node. A message calls it "here", so that those of many nodes are alike. */
  static Inventory read(Marks marks, String deviceInfo, List<DeviceType> types)
      throws FormatException {
    DeviceInfo info = DeviceInfo.parse(deviceInfo);
    DeviceType type =
        types.stream()
            .filter(known -> info.deviceList().containsKey(known.resource()))
            .findFirst()
            .orElse(types.get(0));
    NodeReport report = NodeReport.read(type, "here", marks.labels(), marks.annotations(), info);
    return new Inventory(
        type,
        report.toNode(NodeReport.FreeChips.SELF_MAINTAINED, List.of()).withName(""),
        report.toNode(NodeReport.FreeChips.PUBLISHED, List.of()).free());
  }
}
