package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.kube.KubeJson;
import java.util.Map;
import java.util.TreeMap;

/** What the operator's DaemonSets have in common. */
final class DaemonSets {
  private static final int SMALL = 10;

  private DaemonSets() {}

  /** Returns a DaemonSet whose pods have its labels, on the Linux nodes that fit the placement. */
  static JsonObject manifest(
      JsonObject metadata, Map<String, String> placement, JsonObject podSpec) {
    Map<String, String> labels = KubeJson.texts(metadata, "labels");
    Map<String, String> nodes = new TreeMap<>(placement);
    nodes.put("kubernetes.io/os", "linux");
    return object(
        "apiVersion",
        "apps/v1",
        "kind",
        "DaemonSet",
        "metadata",
        metadata,
        "spec",
        object(
            "selector", object("matchLabels", labels),
            "template",
                object(
                    "metadata",
                    object("labels", labels),
                    "spec",
                    Pods.set(podSpec, "nodeSelector", nodes))));
  }

  /**
   * Returns a DaemonSet with the pace of its updates. A dead node's pod counts as unavailable for
   * good, so there must be room for a second; but a share of a few nodes comes to one.
   */
  static JsonObject paced(JsonObject daemonSet, int nodes) {
    JsonObject paced = daemonSet.deepCopy();
    JsonObject pace = nodes > SMALL ? object("maxUnavailable", "20%") : object("maxUnavailable", 2);
    Pods.set(
        KubeJson.child(paced, "spec"),
        "updateStrategy",
        object("type", "RollingUpdate", "rollingUpdate", pace));
    return paced;
  }

  static String image(JsonObject daemonSet) {
    return KubeJson.text(
        KubeJson.items(daemonSet, "spec", "template", "spec", "containers").get(0), "image");
  }

  /** Returns a number of the status, which leaves out those that are zero. */
  static int count(JsonObject daemonSet, String field) {
    return KubeJson.at(daemonSet, "status", field) instanceof JsonPrimitive number
        ? number.getAsInt()
        : 0;
  }
}
