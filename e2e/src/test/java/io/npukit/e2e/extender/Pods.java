package io.npukit.e2e.extender;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.allocator.ChipSet;
import io.npukit.e2e.plugin.Rig;
import io.npukit.kube.KubeClient;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.PodAnnotations;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pods of the namespace {@code default}, each with one container. */
record Pods(KubeClient admin) {
  private static final String PATH = "/api/v1/namespaces/default/pods";

  static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }

  /** Creates a pod with more members in its spec. It is gone as soon as it is deleted. */
  void create(String name, int chips, String spec) throws IOException {
    admin.create(
        PATH,
        json(
            """
            {metadata: {name: %s}, spec: {%s, terminationGracePeriodSeconds: 0,
              containers: [{name: job, image: job, resources: {limits: {'%s': %d}}}]}}
            """
                .formatted(name, spec, Rig.NPU, chips)));
  }

  JsonObject get(String name) throws IOException {
    return admin.get(PATH + "/" + name);
  }

  void delete(String name) throws IOException {
    admin.delete(PATH + "/" + name, get(name).getAsJsonObject("metadata").get("uid").getAsString());
  }

  List<JsonObject> all() throws IOException {
    return admin.list(PATH, pod -> pod);
  }

  List<String> names() throws IOException {
    return all().stream()
        .map(pod -> pod.getAsJsonObject("metadata").get("name").getAsString())
        .toList();
  }

  /** Returns the pod's node, or an empty text. */
  String nodeOf(String name) throws IOException {
    return nodeOf(get(name));
  }

  static String nodeOf(JsonObject pod) {
    JsonElement node = pod.getAsJsonObject("spec").get("nodeName");
    return node == null ? "" : node.getAsString();
  }

  String awaitNode(String name) {
    return await().atMost(Rig.PATIENCE).until(() -> nodeOf(name), node -> !node.isEmpty());
  }

  String statusOf(String name) throws IOException {
    return get(name).get("status").toString();
  }

  void awaitStatus(String name, String text) {
    await().atMost(Rig.PATIENCE).untilAsserted(() -> assertThat(statusOf(name)).contains(text));
  }

  static ChipSet chipsOf(JsonObject pod) {
    Map<String, String> annotations = new HashMap<>();
    if (pod.getAsJsonObject("metadata").get("annotations") instanceof JsonObject found) {
      found.asMap().forEach((key, value) -> annotations.put(key, value.getAsString()));
    }
    return PodAnnotations.named(new DeviceType("Ascend910"), annotations);
  }
}
