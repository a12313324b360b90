package io.npukit.e2e.cluster;

import com.google.gson.Gson;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Describes a pod whose containers write down what they see, for {@link Container} to read. */
final class PodManifest {
  private static final String REPORT =
      """
      mkdir -p /report/$0
      cd /report/$0
      stat -c '%n %t:%T %F' /dev/* > files
      cat /proc/mounts > mounts
      env > environment
      """;
  private static final String STAY = "until rm stop 2> /dev/null; do : > heartbeat; sleep 3; done";

  private final TestCluster cluster;
  private final String name;
  private final List<Object> initContainers = new ArrayList<>();
  private final List<Object> containers = new ArrayList<>();
  private final Map<String, Object> spec = new HashMap<>();
  private final Map<String, String> annotations = new HashMap<>();

  PodManifest(TestCluster cluster, String name) {
    this.cluster = cluster;
    this.name = name;
  }

  PodManifest initContainer(String container, int chips) {
    initContainers.add(describe(container, chipLimit(chips), REPORT));
    return this;
  }

  PodManifest container(String container, int chips) {
    containers.add(describe(container, chipLimit(chips), REPORT + STAY));
    return this;
  }

  /** Adds a container that asks for cores, and binds the pod with this claim as Volcano would. */
  PodManifest slice(String container, int cores, String claim) {
    containers.add(describe(container, Map.of("huawei.com/npu-core", cores), REPORT + STAY));
    annotations.putAll(Map.of("huawei.com/npu-core", claim, "predicate-time", "1"));
    spec.put("nodeName", cluster.node().name());
    return this;
  }

  /** Adds a container that uses a ResourceClaim. */
  PodManifest claim(String container, String claim) {
    return claiming(container, "resourceClaimName", claim);
  }

  /** Adds a container that uses a claim of its own, made from a ResourceClaimTemplate. */
  PodManifest claimFrom(String container, String template) {
    return claiming(container, "resourceClaimTemplateName", template);
  }

  private PodManifest claiming(String container, String source, String value) {
    Map<String, Object> described = new HashMap<>(describe(container, Map.of(), REPORT + STAY));
    described.put("resources", Map.of("claims", List.of(Map.of("name", "npus"))));
    containers.add(described);
    spec.put("resourceClaims", List.of(Map.of("name", "npus", source, value)));
    return this;
  }

  /** Adds a container that asks for more CPUs than the node has. */
  PodManifest withTooManyCpus() {
    containers.add(describe("greedy", Map.of("cpu", 100), REPORT + STAY));
    return this;
  }

  /** Asks for a kernel setting that a kubelet does not allow by default. */
  PodManifest withForbiddenSysctl() {
    Map<String, String> sysctl = Map.of("name", "kernel.msgmax", "value", "65536");
    spec.put("securityContext", Map.of("sysctls", List.of(sysctl)));
    return this;
  }

  /** Has the kubelet start a container again when it has ended. */
  PodManifest restarting() {
    spec.put("restartPolicy", "Always");
    return this;
  }

  /** Keeps the default scheduler away from the pod. */
  PodManifest forVolcano() {
    spec.put("schedulerName", "volcano");
    return this;
  }

  Pod create() {
    spec.put("hostNetwork", true);
    spec.putIfAbsent("restartPolicy", "Never");
    spec.put("automountServiceAccountToken", false);
    spec.put("terminationGracePeriodSeconds", 1);
    spec.put("initContainers", initContainers);
    spec.put("containers", containers);
    Map<String, String> folder =
        Map.of("path", Container.REPORTS + name, "type", "DirectoryOrCreate");
    spec.put("volumes", List.of(Map.of("name", "report", "hostPath", folder)));
    Map<String, Object> pod =
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Pod",
            "metadata",
            Map.of("name", name, "annotations", annotations),
            "spec",
            spec);
    cluster.plane().apply(new Gson().toJson(pod));
    return new Pod(cluster, name);
  }

  private Map<String, Object> describe(
      String container, Map<String, Integer> limits, String script) {
    return Map.of(
        "name", container,
        "image", cluster.node().image(),
        "resources", Map.of("limits", limits),
        "volumeMounts", List.of(Map.of("name", "report", "mountPath", "/report")),
        "command", List.of("sh", "-ec", script, container));
  }

  private static Map<String, Integer> chipLimit(int chips) {
    return chips == 0 ? Map.of() : Map.of("huawei.com/Ascend910", chips);
  }
}
