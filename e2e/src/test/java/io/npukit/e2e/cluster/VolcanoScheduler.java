package io.npukit.e2e.cluster;

import static io.npukit.e2e.cluster.TestCluster.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.reflect.TypeToken;
import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.NodeMetadata;
import io.npukit.volcano.NodeReport;
import io.npukit.volcano.PodAnnotations;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Schedules pods of the {@code default} namespace on one 910 node, in Volcano's way. It makes the
 * demands of both dialects: a valid check code, {@code baseDeviceInfos}, and a free list as long as
 * the node's idle count.
 */
final class VolcanoScheduler implements AutoCloseable {
  static final DeviceType TYPE = new DeviceType("Ascend910");
  private static final Machine MACHINE = Machine.named("910-8");
  private static final Gson GSON = new Gson();

  /** The chips chosen for a pod, and the annotations that will say so. */
  record Decision(String pod, ChipSet chips, Map<String, String> annotations) {}

  private final KubeClient client;
  private final String nodeName;
  private long lastPredicateTime;

  VolcanoScheduler(ControlPlane plane, String nodeName) throws CredentialException {
    this.client =
        KubeClient.connect(
            Credentials.find(
                    plane.kubeconfig().getParent(), Optional.of(plane.kubeconfig()), Map.of())
                .orElseThrow());
    this.nodeName = nodeName;
  }

  /** Waits until the node is usable, then chooses chips for the pods, in this order. */
  List<Decision> decide(List<String> pods) throws KubeException {
    Node node = awaitUsableNode();
    List<Decision> decisions = new ArrayList<>();
    for (String pod : pods) {
      Request request = Request.of(chipsAskedFor(client.get(podPath(pod))));
      Placement placement = Policy.vendor().place(node, request);
      if (!(placement instanceof Placement.Placed placed)) {
        throw new AssertionError(pod + " does not fit: " + placement);
      }
      node = node.reserve(placed.chips());
      Map<String, String> claim = PodAnnotations.claim(TYPE, placed.chips(), nextPredicateTime());
      decisions.add(new Decision(pod, placed.chips(), claim));
    }
    return decisions;
  }

  /** Sets the pod's node and its annotations in one write. */
  void bind(Decision decision) throws KubeException {
    Map<String, Object> binding =
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Binding",
            "metadata",
            Map.of("name", decision.pod(), "annotations", decision.annotations()),
            "target",
            Map.of("kind", "Node", "name", nodeName));
    client.create(podPath(decision.pod()) + "/binding", GSON.toJsonTree(binding).getAsJsonObject());
  }

  /** Waits until what the plugin has published agrees with the node's pods, and returns it. */
  Node awaitUsableNode() {
    return patiently("a node that Volcano would use")
        .ignoreException(KubeException.class)
        .until(this::read, Reading::isUsable)
        .node();
  }

  Map<String, String> annotations(String pod) throws KubeException {
    return metadata(client.get(podPath(pod)), "annotations");
  }

  @Override
  public void close() {
    client.close();
  }

  private record Reading(Node node, int idle, boolean listsItsChips) {
    boolean isUsable() {
      return listsItsChips && node.free().size() == idle;
    }
  }

  private Reading read() throws KubeException, FormatException {
    JsonObject configMap =
        client.get(
            "/api/v1/namespaces/%s/configmaps/%s"
                .formatted(DeviceInfoConfigMap.NAMESPACE, DeviceInfoConfigMap.name(nodeName)));
    assertThat(metadata(configMap, "labels")).containsEntry(DeviceInfoConfigMap.LABEL, "true");
    DeviceInfo published =
        DeviceInfo.parse(strings(configMap.get("data")).get(DeviceInfoConfigMap.DEVICE_INFO));

    JsonObject node = client.get("/api/v1/nodes/" + nodeName);
    Map<String, String> annotations = metadata(node, "annotations");
    NodeReport report = NodeReport.read(nodeName, metadata(node, "labels"), annotations, published);
    int idle = count(node.getAsJsonObject("status").get("allocatable")) - chipsOfLivePods();
    // It is told of no pods, so that a used chip in the published list is not covered up.
    return new Reading(
        report.toNode(MACHINE, NodeReport.FreeChips.PUBLISHED, List.of()),
        idle,
        NodeMetadata.from(annotations).isPresent());
  }

  private int chipsOfLivePods() throws KubeException {
    String live = "spec.nodeName=" + nodeName + ",status.phase!=Succeeded,status.phase!=Failed";
    JsonObject pods = client.get("/api/v1/pods" + KubeClient.query(Map.of("fieldSelector", live)));
    return pods.getAsJsonArray("items").asList().stream()
        .mapToInt(pod -> chipsAskedFor(pod.getAsJsonObject()))
        .sum();
  }

  /** An init container has ended before the others start, so they can have its chips. */
  private static int chipsAskedFor(JsonObject pod) {
    JsonObject spec = pod.getAsJsonObject("spec");
    int together = limits(spec, "containers").stream().mapToInt(Integer::intValue).sum();
    return limits(spec, "initContainers").stream().reduce(together, Math::max);
  }

  private static List<Integer> limits(JsonObject spec, String containers) {
    return !spec.has(containers)
        ? List.of()
        : spec.getAsJsonArray(containers).asList().stream()
            .map(container -> container.getAsJsonObject().getAsJsonObject("resources"))
            .map(resources -> count(resources.get("limits")))
            .toList();
  }

  private long nextPredicateTime() {
    long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    lastPredicateTime = Math.max(now, lastPredicateTime + 1);
    return lastPredicateTime;
  }

  private static int count(JsonElement resources) {
    return Integer.parseInt(strings(resources).getOrDefault(TYPE.resource(), "0"));
  }

  private static Map<String, String> metadata(JsonObject object, String field) {
    return strings(object.getAsJsonObject("metadata").get(field));
  }

  private static Map<String, String> strings(JsonElement object) {
    return object == null
        ? Map.of()
        : GSON.fromJson(object, new TypeToken<Map<String, String>>() {});
  }

  private static String podPath(String pod) {
    return "/api/v1/namespaces/default/pods/" + pod;
  }
}
