package io.npukit.operator.plan;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import java.util.Set;

/** What {@code kubectl apply} makes of a live resource. Pure. */
final class Overlay {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private Overlay() {}

  /**
   * Returns the resource after a proposal. A field that the proposal lacks goes if the last apply
   * had it, and stays if something else has set it. A list is replaced whole.
   */
  static JsonObject apply(JsonObject live, JsonObject proposed) {
    JsonObject last = lastApplied(live);
    last.keySet().retainAll(Set.of("spec"));
    return merged(live, last, proposed).getAsJsonObject();
  }

  private static JsonElement merged(JsonObject live, JsonObject last, JsonElement proposed) {
    if (!(proposed instanceof JsonObject fields)) {
      return proposed;
    }
    JsonObject result = live.deepCopy();
    last.keySet().forEach(result::remove);
    fields
        .asMap()
        .forEach(
            (name, value) ->
                result.add(
                    name, merged(KubeJson.child(live, name), KubeJson.child(last, name), value)));
    result.entrySet().removeIf(field -> field.getValue().isJsonNull());
    return result;
  }

  private static JsonObject lastApplied(JsonObject live) {
    try {
      return KubeJson.child(
          JsonParser.parseString(KubeJson.text(live, "metadata", "annotations", LAST_APPLIED)));
    } catch (JsonParseException e) {
      return new JsonObject();
    }
  }
}
