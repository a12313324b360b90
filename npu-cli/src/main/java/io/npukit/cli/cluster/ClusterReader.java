package io.npukit.cli.cluster;

import com.google.gson.JsonObject;
import io.npukit.cli.cluster.ClusterStatus.FaultyChip;
import io.npukit.cli.cluster.ClusterStatus.Problem;
import io.npukit.command.flags.UserText;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.DeviceInfoConfigMap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the device-info ConfigMaps, and the pods of the nodes that have a faulty chip. */
public final class ClusterReader {
  private static final String PREFIX = DeviceInfoConfigMap.name("");
  private static final String LIVE = "status.phase!=Succeeded,status.phase!=Failed";
  private static final int FORBIDDEN = 403;
  private static final int NOT_FOUND = 404;

  /** An API server may scan all pods for each list, so beyond this one list serves all nodes. */
  private static final int MOST_LISTS_BY_NODE = 8;

  private ClusterReader() {}

  /**
   * Returns all that can be read with an admin's credentials.
   *
   * @throws IOException if there are none, or the ConfigMaps cannot be listed
   */
  public static ClusterStatus read(Optional<String> kubeConfig, Map<String, String> environment)
      throws IOException {
    try (KubeClient client = KubeClient.connect(credentials(kubeConfig, environment))) {
      List<NodeFaults> nodes = nodes(client);
      List<NodeFaults> faulty = nodes.stream().filter(node -> !node.chips().isEmpty()).toList();
      List<Problem> problems = new ArrayList<>();
      nodes.forEach(node -> problems.addAll(node.problems()));
      Map<String, Map<String, Map<String, String>>> pods = Map.of();
      ClaimedChips claimed = new ClaimedChips();
      boolean podsKnown = true;
      String reading = "pods";
      try {
        List<JsonObject> live = pods(client, faulty);
        pods = annotationsByNode(live);
        if (live.stream().anyMatch(pod -> pod.has("claims"))) {
          reading = "resourceclaims";
          claimed.read(client);
        }
      } catch (KubeException e) {
        // Before 1.34 claims have another API, and none of our chips.
        if (!e.hasStatus(NOT_FOUND)) {
          podsKnown = false;
          problems.add(new Problem("", explain(e, "list " + reading + " in all namespaces")));
        }
      }
      List<FaultyChip> chips = new ArrayList<>();
      for (NodeFaults node : faulty) {
        chips.addAll(
            node.chipsWith(pods.getOrDefault(node.node(), Map.of()), claimed.on(node.node())));
      }
      return new ClusterStatus(nodes.size(), chips, podsKnown, problems);
    }
  }

  /**
   * Finds an admin's credentials.
   *
   * @throws IOException if there are none, or they cannot be read
   */
  public static Credentials credentials(
      Optional<String> kubeConfig, Map<String, String> environment) throws IOException {
    if (kubeConfig.filter(String::isBlank).isPresent()) {
      throw new IOException("-kubeConfig is empty. Give a path, or leave the option out.");
    }
    if (UserText.looksLikeContent(kubeConfig.orElse(environment.getOrDefault("KUBECONFIG", "")))) {
      throw new IOException(
          "-kubeConfig or KUBECONFIG holds what looks like a file's content. Give the file's name.");
    }
    try {
      return Credentials.ofAdmin(kubeConfig.map(Path::of), environment)
          .orElseThrow(
              () ->
                  new IOException(
                      "There are no credentials for the API server. Name a KubeConfig with -kubeConfig or KUBECONFIG, or put it at ~/.kube/config."));
    } catch (CredentialException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  /** The vendor's v3.0 puts no label on its ConfigMap, so no selector finds them all. */
  private static List<NodeFaults> nodes(KubeClient client) throws IOException {
    String path =
        KubeClient.path("api", "v1", "namespaces", DeviceInfoConfigMap.NAMESPACE, "configmaps");
    try {
      return client.list(path, ClusterReader::trimConfigMap).stream()
          .filter(map -> !map.isEmpty())
          .map(map -> NodeFaults.of(KubeJson.text(map, "node"), KubeJson.texts(map)))
          .sorted(Comparator.comparing(NodeFaults::node))
          .toList();
    } catch (KubeException e) {
      throw new IOException(explain(e, "list configmaps in " + DeviceInfoConfigMap.NAMESPACE), e);
    }
  }

  private static JsonObject trimConfigMap(JsonObject map) {
    String name = KubeJson.text(KubeJson.child(map, "metadata"), "name");
    JsonObject kept = new JsonObject();
    if (name.startsWith(PREFIX)) {
      kept.addProperty("node", name.substring(PREFIX.length()));
      for (String key : List.of(DeviceInfoConfigMap.DEVICE_INFO, DeviceInfoConfigMap.SEPARATED)) {
        kept.addProperty(key, KubeJson.text(KubeJson.child(map, "data"), key));
      }
    }
    return kept;
  }

  private static Map<String, Map<String, Map<String, String>>> annotationsByNode(
      List<JsonObject> live) {
    Map<String, Map<String, Map<String, String>>> pods = new HashMap<>();
    for (JsonObject pod : live) {
      pods.computeIfAbsent(KubeJson.text(pod, "node"), node -> new HashMap<>())
          .put(KubeJson.text(pod, "name"), KubeJson.texts(KubeJson.child(pod, "annotations")));
    }
    return pods;
  }

  /** Returns the live pods of these nodes that may hold chips, trimmed. */
  private static List<JsonObject> pods(KubeClient client, List<NodeFaults> faulty)
      throws KubeException {
    Map<String, String> resources = new HashMap<>();
    faulty.forEach(node -> resources.put(node.node(), node.type().orElseThrow().resource()));
    List<String> selectors =
        faulty.size() > MOST_LISTS_BY_NODE
            ? List.of(LIVE)
            : faulty.stream().map(node -> LIVE + ",spec.nodeName=" + node.node()).toList();
    List<JsonObject> pods = new ArrayList<>();
    JsonObject nothing = new JsonObject();
    for (String selector : selectors) {
      String path =
          KubeClient.path("api", "v1", "pods")
              + KubeClient.query(Map.of("fieldSelector", selector));
      pods.addAll(client.list(path, whole -> trimPod(whole, resources).orElse(nothing)));
    }
    pods.removeIf(JsonObject::isEmpty);
    return pods;
  }

  private static Optional<JsonObject> trimPod(JsonObject pod, Map<String, String> resources) {
    String node = KubeJson.text(KubeJson.child(pod, "spec"), "nodeName");
    String resource = resources.get(node);
    JsonObject metadata = KubeJson.child(pod, "metadata");
    JsonObject annotations = KubeJson.child(metadata, "annotations");
    annotations.keySet().removeIf(key -> !key.startsWith("huawei.com/") && !key.equals(resource));
    boolean claims =
        KubeJson.child(pod, "spec").has("resourceClaims")
            || KubeJson.child(pod, "status").has("extendedResourceClaimStatus");
    if (resource == null || (annotations.isEmpty() && !claims)) {
      return Optional.empty();
    }
    JsonObject kept = new JsonObject();
    kept.addProperty("node", node);
    kept.addProperty(
        "name", KubeJson.text(metadata, "namespace") + "/" + KubeJson.text(metadata, "name"));
    kept.add("annotations", annotations);
    if (claims) {
      kept.addProperty("claims", true);
    }
    return Optional.of(kept);
  }

  private static String explain(KubeException failure, String right) {
    return failure.hasStatus(FORBIDDEN)
        ? "These credentials lack the right to %s. Have it granted, or use others. %s"
            .formatted(right, failure.getMessage())
        : "Cannot %s. %s".formatted(right, failure.getMessage());
  }
}
