package io.npukit.operator.decide;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Taints;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What the operator reads of a Node. A heartbeat changes none of it.
 *
 * @param runtime such as {@code containerd} or {@code docker}
 * @param reachable whether the node's own condition is Ready
 * @param ourCordon whether it has {@link Names#CORDONED}
 * @param tainted whether it has {@link Names#TWO_OWNERS}
 * @param hamiHandshake HAMi's annotations that change while it runs; empty if it never registered
 */
public record NodeFacts(
    String name,
    String uid,
    Map<String, String> labels,
    String bootId,
    String runtime,
    boolean reachable,
    boolean unschedulable,
    boolean ourCordon,
    boolean tainted,
    String hamiHandshake) {
  /** Reads a Node. */
  public static NodeFacts of(JsonObject node) {
    Map<String, String> annotations = KubeJson.texts(node, "metadata", "annotations");
    return new NodeFacts(
        KubeJson.text(node, "metadata", "name"),
        KubeJson.text(node, "metadata", "uid"),
        KubeJson.texts(node, "metadata", "labels"),
        KubeJson.text(node, "status", "nodeInfo", "bootID"),
        KubeJson.text(node, "status", "nodeInfo", "containerRuntimeVersion")
            .replaceFirst(":.*", ""),
        PodFacts.isReady(node),
        KubeJson.text(node, "spec", "unschedulable").equals("true"),
        annotations.containsKey(Names.CORDONED),
        Taints.hasOurs(node),
        handshake(annotations));
  }

  /** Tells whether it is an NPU node. */
  public boolean hasNpus() {
    return label(Names.PRESENT).equals("true");
  }

  /** Returns a label's value; empty if it is absent. */
  public String label(String key) {
    return labels.getOrDefault(key, "");
  }

  /** Tells whether it has every label of a selector. */
  public boolean matches(Map<String, String> selector) {
    return labels.entrySet().containsAll(selector.entrySet());
  }

  private static String handshake(Map<String, String> annotations) {
    // HAMi writes the same keys for other vendors' devices.
    String register = "hami.io/node-register-";
    return annotations.keySet().stream()
        .filter(key -> key.startsWith(register + "Ascend"))
        .map(key -> key.substring(register.length()))
        .map(word -> word + "=" + annotations.getOrDefault("hami.io/node-handshake-" + word, ""))
        .collect(Collectors.joining(","));
  }
}
