package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what must be written to make an object what we want. What the API server or anyone else has
 * added stays. An annotation holds what we last wanted, so that what we no longer want goes.
 */
public final class Drift {
  static final String APPLIED = "npukit.io/applied.v1";

  /** One more key in these would take pods away, so it is no harmless addition. */
  private static final Set<String> EXACT =
      Set.of("nodeSelector", "selector", "namespaceSelector", "objectSelector");

  private Drift() {}

  /** Returns the object to create. */
  public static JsonObject stamped(JsonObject wanted) {
    JsonObject stamped = wanted.deepCopy();
    Pods.set(
        KubeJson.child(stamped, "metadata"), "annotations", object(APPLIED, wanted.toString()));
    return stamped;
  }

  /** Returns the merge patch that repairs an object; empty if it needs none. */
  public static Optional<JsonObject> repair(JsonObject live, JsonObject wanted) {
    JsonObject target = stamped(wanted);
    // A listed object has neither.
    target.remove("apiVersion");
    target.remove("kind");
    JsonObject last = lastWanted(live);
    last.remove("apiVersion");
    last.remove("kind");
    JsonObject patch = Json.mergePatch(live, merged(live, last, target));
    if (patch.isEmpty()) {
      return Optional.empty();
    }
    // The server refuses another uid, so an object that has taken the name is safe.
    patch.add(
        "metadata",
        Pods.set(KubeJson.child(patch, "metadata"), "uid", KubeJson.text(live, "metadata", "uid")));
    return Optional.of(patch);
  }

  private static JsonObject lastWanted(JsonObject live) {
    try {
      return KubeJson.child(
          JsonParser.parseString(KubeJson.text(live, "metadata", "annotations", APPLIED)));
    } catch (JsonParseException e) {
      // Someone has spoilt it, and the repair writes it anew.
      return new JsonObject();
    }
  }

  private static JsonObject merged(JsonObject live, JsonObject last, JsonObject wanted) {
    JsonObject merged = new JsonObject();
    live.asMap().forEach(merged::add);
    last.keySet().forEach(merged::remove);
    for (Map.Entry<String, JsonElement> field : wanted.entrySet()) {
      String name = field.getKey();
      JsonElement value = field.getValue();
      if (EXACT.contains(name)) {
        merged.add(name, value);
      } else if (value instanceof JsonObject inner) {
        merged.add(name, merged(KubeJson.child(live, name), KubeJson.child(last, name), inner));
      } else {
        boolean keeps = value.equals(last.get(name)) && covers(KubeJson.at(live, name), value);
        merged.add(name, keeps ? live.get(name) : value);
      }
    }
    return merged;
  }

  /** A list of objects may have more of them, in any order; a list of words must be the same. */
  private static boolean covers(JsonElement live, JsonElement wanted) {
    if (wanted instanceof JsonObject fields) {
      return live.isJsonObject()
          && fields.entrySet().stream()
              .allMatch(
                  field ->
                      EXACT.contains(field.getKey())
                          ? field.getValue().equals(KubeJson.at(live, field.getKey()))
                          : covers(KubeJson.at(live, field.getKey()), field.getValue()));
    } else if (wanted instanceof JsonArray items
        && !items.isEmpty()
        && items.get(0).isJsonObject()) {
      return items.asList().stream()
          .allMatch(item -> KubeJson.items(live).stream().anyMatch(other -> covers(other, item)));
    }
    return wanted.equals(live);
  }
}
