package io.npukit.operator.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;

/** The operator's taint, {@link Names#TWO_OWNERS}, among a Node's. Pure. */
public final class Taints {
  private Taints() {}

  /** Tells whether a Node has it. */
  public static boolean hasOurs(JsonObject node) {
    return KubeJson.items(node, "spec", "taints").stream().anyMatch(Taints::isOurs);
  }

  /** Returns all of a Node's taints, with or without it. A patch can only replace them whole. */
  public static JsonArray of(JsonObject node, boolean withOurs) {
    JsonArray taints = new JsonArray();
    KubeJson.items(node, "spec", "taints").stream().filter(it -> !isOurs(it)).forEach(taints::add);
    if (withOurs) {
      taints.add(Json.object("key", Names.TWO_OWNERS, "effect", "NoSchedule"));
    }
    return taints;
  }

  private static boolean isOurs(JsonElement taint) {
    return KubeJson.text(taint, "key").equals(Names.TWO_OWNERS);
  }
}
