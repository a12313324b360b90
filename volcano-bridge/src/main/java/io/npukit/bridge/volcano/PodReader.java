package io.npukit.bridge.volcano;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.bridge.volcano.BoundPod.Kind;
import io.npukit.bridge.volcano.BoundPod.Unit;
import io.npukit.kube.KubeJson;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.ledger.PodFacts.Stage;
import io.npukit.node.ledger.PodName;
import io.npukit.volcano.CoreClaim;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.PodAnnotations;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads pods of any Kubernetes release, and validates nothing that the API server has. Pure.
 *
 * @param cores whether the node offers cores in place of chips
 */
record PodReader(DeviceType type, boolean cores) {
  private static final Pattern NPU_RESOURCE =
      Pattern.compile("huawei\\.com/(Ascend|davinci|npu-core).*");
  private static final List<String> STATUS_LISTS =
      List.of("initContainerStatuses", "containerStatuses");
  private static final String MIRROR = "kubernetes.io/config.mirror";
  private static final String VISIBLE_DEVICES = "ASCEND_VISIBLE_DEVICES";
  private static final List<String> CONTAINER_LISTS = List.of("initContainers", "containers");

  /** Stands for a request that no node can meet. */
  private static final int TOO_MANY = 1000;

  static PodReader of(LiveNode node, DeviceType type) {
    return new PodReader(type, node.settings().has(NodeSettings.Option.DYNAMIC_VNPUS));
  }

  BoundPod read(JsonObject pod) {
    JsonObject metadata = KubeJson.child(pod, "metadata");
    JsonObject status = KubeJson.child(pod, "status");
    List<Container> containers = new ArrayList<>();
    boolean pinned = false;
    Unit unit = Unit.NOTHING;
    for (String list : CONTAINER_LISTS) {
      for (JsonObject container : users(pod, list)) {
        unit = Unit.OTHER;
        if (chips(container) > 0) {
          containers.add(
              new Container(
                  KubeJson.text(container, "name"), kind(list, container), chips(container)));
          pinned |= isPinned(container);
        }
      }
    }
    if (!containers.isEmpty()) {
      unit = cores ? Unit.CORE : Unit.CHIP;
    }
    Set<String> running = running(status);
    running.retainAll(containers.stream().map(Container::name).toList());
    Map<String, String> annotations = KubeJson.texts(metadata, "annotations");
    annotations.keySet().retainAll(protocolKeys());
    return new BoundPod(
        KubeJson.uid(pod),
        annotations.getOrDefault(MIRROR, KubeJson.uid(pod)),
        new PodName(KubeJson.text(metadata, "namespace"), KubeJson.text(metadata, "name")),
        KubeJson.text(metadata, "creationTimestamp"),
        stage(KubeJson.text(status, "phase")),
        !KubeJson.text(metadata, "deletionTimestamp").isEmpty(),
        containers,
        annotations,
        pinned,
        KubeJson.text(status, "hostIP"),
        unit,
        running);
  }

  /** Returns a small object that {@link #read} reads as it would the whole. */
  JsonObject trim(JsonObject pod) {
    JsonObject metadata = KubeJson.child(pod, "metadata");
    JsonObject small = new JsonObject();
    small.add(
        "metadata",
        only(
            metadata,
            List.of("uid", "namespace", "name", "creationTimestamp", "deletionTimestamp")));
    KubeJson.open(small, "metadata")
        .add("annotations", only(KubeJson.child(metadata, "annotations"), protocolKeys()));
    small.add("status", only(KubeJson.child(pod, "status"), List.of("phase", "hostIP")));
    for (String list : STATUS_LISTS) {
      JsonArray states = new JsonArray();
      KubeJson.children(KubeJson.child(pod, "status"), list)
          .forEach(it -> states.add(only(it, List.of("name", "state"))));
      KubeJson.open(small, "status").add(list, states);
    }
    for (String list : CONTAINER_LISTS) {
      JsonArray containers = new JsonArray();
      users(pod, list)
          .forEach(
              it -> containers.add(only(it, List.of("name", "restartPolicy", "resources", "env"))));
      KubeJson.open(small, "spec").add(list, containers);
    }
    return small;
  }

  private List<String> protocolKeys() {
    return List.of(
        MIRROR,
        type.resource(),
        type.standard().resource(),
        CoreClaim.RESOURCE,
        PodAnnotations.PREDICATE_TIME,
        PodAnnotations.REAL,
        PodAnnotations.KUBELET_IDS,
        type.configurationKey());
  }

  private static JsonObject only(JsonObject object, List<String> keys) {
    JsonObject part = new JsonObject();
    keys.stream().filter(object::has).forEach(key -> part.add(key, object.get(key)));
    return part;
  }

  /** A DeviceClass can stand in for a resource, and the pod then has a claim and no grant. */
  private List<JsonObject> users(JsonObject pod, String list) {
    if (KubeJson.children(
            KubeJson.child(pod, "status", "extendedResourceClaimStatus"), "requestMappings")
        .stream()
        .anyMatch(mapping -> isNpu(KubeJson.text(mapping, "resourceName")))) {
      return List.of();
    }
    return KubeJson.children(KubeJson.child(pod, "spec"), list).stream()
        .filter(
            container ->
                KubeJson.texts(container, "resources", "limits").entrySet().stream()
                    .anyMatch(limit -> isNpu(limit.getKey()) && !limit.getValue().equals("0")))
        .toList();
  }

  private boolean isNpu(String resource) {
    return resource.equals(type.resource()) || NPU_RESOURCE.matcher(resource).matches();
  }

  private static Set<String> running(JsonObject status) {
    Set<String> names = new HashSet<>();
    for (String list : STATUS_LISTS) {
      KubeJson.children(status, list).stream()
          .filter(container -> KubeJson.child(container, "state").has("running"))
          .forEach(container -> names.add(KubeJson.text(container, "name")));
    }
    return names;
  }

  private int chips(JsonObject container) {
    String limit =
        KubeJson.text(
            KubeJson.child(container, "resources", "limits"),
            cores ? CoreClaim.RESOURCE : type.resource());
    if (limit.isEmpty()) {
      return 0;
    }
    // The API server keeps a whole number below 1,000 in one of these forms.
    return limit.matches("[0-9]{1,3}(e[0-2])?")
        ? Math.min(new BigDecimal(limit).intValue(), TOO_MANY)
        : TOO_MANY;
  }

  private static Kind kind(String list, JsonObject container) {
    if (list.equals("containers")) {
      return Kind.APP;
    }
    return KubeJson.text(container, "restartPolicy").equals("Always") ? Kind.SIDECAR : Kind.INIT;
  }

  private boolean isPinned(JsonObject container) {
    String claim = "metadata.annotations['" + type.resource() + "']";
    return KubeJson.children(container, "env").stream()
        .filter(variable -> KubeJson.text(variable, "name").equals(VISIBLE_DEVICES))
        .map(
            variable ->
                KubeJson.text(KubeJson.child(variable, "valueFrom", "fieldRef"), "fieldPath"))
        .anyMatch(claim::equals);
  }

  private static Stage stage(String phase) {
    return switch (phase) {
      case "Succeeded", "Failed" -> Stage.ENDED;
      case "Pending", "" -> Stage.WAITING;
      default -> Stage.STARTED;
    };
  }
}
