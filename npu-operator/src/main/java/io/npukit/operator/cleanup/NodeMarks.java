package io.npukit.operator.cleanup;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Taints;
import java.util.List;
import java.util.Optional;

/** The operator's marks on a Node. */
final class NodeMarks {
  /** Not {@link Names#PRESENT}, which an admin or NFD may have set, and which stays true. */
  private static final List<String> LABELS = List.of(Names.POOL, Names.PLUGIN, Names.DRIVER);

  private NodeMarks() {}

  /**
   * Returns the patch that takes the labels and our taint off, and the cordon if it is ours; empty
   * if none is needed.
   */
  static Optional<JsonObject> removal(JsonObject node) {
    JsonObject labels = new JsonObject();
    LABELS.stream()
        .filter(KubeJson.child(node, "metadata", "labels")::has)
        .forEach(label -> labels.add(label, JsonNull.INSTANCE));
    JsonObject metadata = object("labels", labels);
    JsonObject spec = new JsonObject();
    if (KubeJson.child(node, "metadata", "annotations").has(Names.CORDONED)) {
      metadata.add("annotations", object(Names.CORDONED, JsonNull.INSTANCE));
      spec.add("unschedulable", JsonNull.INSTANCE);
    }
    if (Taints.hasOurs(node)) {
      spec.add("taints", Taints.of(node, false));
    }
    if (spec.isEmpty()) {
      return labels.isEmpty() ? Optional.empty() : Optional.of(object("metadata", metadata));
    }
    // In the meantime the cordon may have become an admin's, or a taint may have come.
    metadata.addProperty("resourceVersion", KubeJson.text(node, "metadata", "resourceVersion"));
    return Optional.of(object("metadata", metadata, "spec", spec));
  }

  static boolean isReady(JsonObject node) {
    return KubeJson.items(node, "status", "conditions").stream()
        .anyMatch(
            it ->
                KubeJson.text(it, "type").equals("Ready")
                    && KubeJson.text(it, "status").equals("True"));
  }
}
