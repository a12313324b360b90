package io.npukit.benchmarks.volcano;

import static io.npukit.benchmarks.support.VolcanoCluster.NODE;
import static io.npukit.benchmarks.support.VolcanoCluster.PODS;
import static io.npukit.benchmarks.support.VolcanoCluster.TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.allocator.ChipSet;
import io.npukit.benchmarks.support.VolcanoCluster;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.volcano.PodAnnotations;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Makes the writes to pods that their owners, Volcano and a kubelet would. */
final class Pods {
  private final KubeClient client;
  private final String template;

  Pods(KubeClient client) throws IOException {
    this.client = client;
    try (InputStream text = requireNonNull(Pods.class.getResourceAsStream("pod.json"))) {
      this.template = new String(text.readAllBytes(), UTF_8);
    }
  }

  /** Adds a running pod without chips to the node, and returns it as stored. */
  JsonObject addRunning(String name) throws KubeException {
    JsonObject pod = describe(name);
    pod.getAsJsonObject("spec").addProperty("nodeName", NODE);
    client.create(PODS, pod);
    return patchStatus(name, pod.get("status"));
  }

  /** Creates a pod that asks for one chip and has no node yet. */
  PodId createPending(String name) throws KubeException {
    JsonObject pod = describe(name);
    JsonObject main =
        pod.getAsJsonObject("spec").getAsJsonArray("containers").get(0).getAsJsonObject();
    main.getAsJsonObject("resources").getAsJsonObject("limits").addProperty(TYPE.resource(), 1);
    return VolcanoCluster.idOf(client.create(PODS, pod));
  }

  void bind(PodId pod, int chip) throws KubeException {
    long now = ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
    Map<String, String> claim = PodAnnotations.claim(TYPE, ChipSet.of(chip), now);
    client.create(
        PODS + "/" + pod.name() + "/binding",
        json(
            Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Binding",
                "metadata",
                Map.of("name", pod.name(), "annotations", claim),
                "target",
                Map.of("kind", "Node", "name", NODE))));
  }

  void markRunning(PodId pod) throws KubeException {
    patchStatus(pod.name(), describe(pod.name()).get("status"));
  }

  void markSucceeded(PodId pod) throws KubeException {
    patchStatus(pod.name(), Map.of("phase", "Succeeded"));
  }

  private JsonObject patchStatus(String name, Object status) throws KubeException {
    return client.mergePatch(PODS + "/" + name + "/status", json(Map.of("status", status)));
  }

  private JsonObject describe(String name) {
    return JsonParser.parseString(template.replace("{name}", name)).getAsJsonObject();
  }

  private static JsonObject json(Map<String, Object> fields) {
    return new Gson().toJsonTree(fields).getAsJsonObject();
  }
}
