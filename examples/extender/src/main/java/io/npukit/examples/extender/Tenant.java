package io.npukit.examples.extender;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.PodAnnotations;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pod that holds a node's chips, or is about to.
 *
 * @param chips those that the plugin has annotated it with; empty until it has
 * @param admitted whether the kubelet has reported that it accepted the pod
 */
record Tenant(String uid, String node, Demand demand, ChipSet chips, boolean admitted) {
  private static final List<String> POD_FIELDS =
      List.of(
          "metadata.uid",
          "metadata.annotations",
          "spec.nodeName",
          "status.phase",
          "status.startTime");
  private static final List<String> CONTAINER_FIELDS = List.of("restartPolicy", "resources.limits");

  /** Returns only what {@link #of} reads. */
  static JsonObject trim(JsonObject pod) {
    JsonObject kept = Json.only(pod, POD_FIELDS);
    for (String kind : List.of("initContainers", "containers")) {
      JsonArray containers = new JsonArray();
      KubeJson.items(pod, "spec", kind)
          .forEach(each -> containers.add(Json.only(each, CONTAINER_FIELDS)));
      Json.put(kept, containers, "spec", kind);
    }
    return kept;
  }

  /** Returns nothing for a pod that is unbound, has finished or asks for no chips. */
  static Optional<Tenant> of(JsonObject pod, List<DeviceType> types) {
    String node = KubeJson.text(pod, "spec", "nodeName");
    String phase = KubeJson.text(pod, "status", "phase");
    if (node.isEmpty() || phase.equals("Succeeded") || phase.equals("Failed")) {
      return Optional.empty();
    }
    return Demand.of(pod, types)
        .map(
            demand ->
                new Tenant(
                    KubeJson.text(pod, "metadata", "uid"),
                    node,
                    demand,
                    given(demand, KubeJson.texts(pod, "metadata", "annotations")),
                    !KubeJson.text(pod, "status", "startTime").isEmpty()));
  }

  /** Returns a pod as it will be when its binding has arrived. */
  static Tenant expected(String uid, String node, Demand demand) {
    return new Tenant(uid, node, demand, ChipSet.of(), false);
  }

  /** A standalone plugin ignores claims, so names count only with its mark beside them. */
  private static ChipSet given(Demand demand, Map<String, String> annotations) {
    ChipSet named = PodAnnotations.named(demand.type(), annotations);
    boolean complete = PodAnnotations.isServed(annotations) && named.size() >= demand.chips();
    return complete ? named : ChipSet.of();
  }

  boolean isServed() {
    return !chips.isEmpty();
  }
}
