package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Recorded.PREDICATE_TIME;

import com.google.gson.JsonObject;
import io.npukit.testkit.kubelet.ContainerRequest;
import io.npukit.testkit.kubelet.ContainerRequest.Kind;
import io.npukit.testkit.kubelet.PodId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** A pod before a scheduler binds it. */
final class PodDraft {
  private static final AtomicLong NANOS = new AtomicLong(System.currentTimeMillis() * 1_000_000);

  private final VolcanoNode node;
  private final String namespace;
  private final String name;
  private final Map<String, String> annotations = new HashMap<>();
  private String scheduler = "default-scheduler";
  private List<ContainerRequest> containers = List.of();

  PodDraft(VolcanoNode node, String namespace, String name) {
    this.node = node;
    this.namespace = namespace;
    this.name = name;
  }

  /** Gives it the one container {@code main}, with so many chips. */
  PodDraft asking(int count) {
    return containers(ContainerRequest.app("main", node.resource(), count));
  }

  PodDraft containers(ContainerRequest... requests) {
    containers = List.of(requests);
    return this;
  }

  /** Adds Volcano's choice, made later than every choice before. */
  PodDraft placedOn(int... chips) {
    scheduler = "volcano";
    annotations.put(node.resource(), Recorded.names(node.type(), chips));
    annotations.put(PREDICATE_TIME, Long.toString(NANOS.addAndGet(1_000_000)));
    return containers.isEmpty() ? asking(chips.length) : this;
  }

  /** Makes it Volcano's pod, though Volcano names no chips. */
  PodDraft placedBlindly() {
    scheduler = "volcano";
    return this;
  }

  PodDraft annotated(Map<String, String> more) {
    annotations.putAll(more);
    return this;
  }

  /** Creates the pod on the node. As after a Binding, node and annotations appear together. */
  BoundPod bind() {
    Admin admin = node.admin();
    String scope = "/api/v1/namespaces/" + namespace;
    admin.createIfAbsent("/api/v1/namespaces", Map.of("metadata", Map.of("name", namespace)));
    admin.createIfAbsent(scope + "/serviceaccounts", Map.of("metadata", Map.of("name", "default")));
    Map<String, Object> spec =
        Map.of(
            "nodeName", node.name(),
            "schedulerName", scheduler,
            "restartPolicy", "Never",
            "initContainers", specs(false),
            "containers", specs(true));
    JsonObject pod =
        admin.create(
            scope + "/pods",
            Map.of("metadata", Map.of("name", name, "annotations", annotations), "spec", spec));
    return new BoundPod(
        node, new PodId(namespace, name, Admin.text(pod, "metadata", "uid")), containers);
  }

  private List<Map<String, Object>> specs(boolean app) {
    return containers.stream()
        .filter(container -> (container.kind() == Kind.APP) == app)
        .map(PodDraft::spec)
        .toList();
  }

  private static Map<String, Object> spec(ContainerRequest container) {
    Map<String, Object> spec = new HashMap<>();
    spec.put("name", container.name());
    spec.put("image", "example.invalid/train");
    if (container.count() > 0) {
      spec.put("resources", Map.of("limits", Map.of(container.resourceName(), container.count())));
    }
    if (container.kind() == Kind.SIDECAR) {
      spec.put("restartPolicy", "Always");
    }
    return spec;
  }
}
