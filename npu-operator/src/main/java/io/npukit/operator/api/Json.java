package io.npukit.operator.api;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.kube.KubeJson;
import java.util.Map;
import java.util.TreeMap;

/** Builds the JSON trees of Kubernetes' own objects, and patches between them. */
public final class Json {
  private Json() {}

  /** Builds an object from names and values in turn. A value may be a tree, list, map or record. */
  public static JsonObject object(Object... namesAndValues) {
    JsonObject object = new JsonObject();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.add((String) namesAndValues[i], tree(namesAndValues[i + 1]));
    }
    return object;
  }

  /** Returns the merge patch that turns one object into another; empty if they are equal. */
  public static JsonObject mergePatch(JsonObject from, JsonObject to) {
    JsonObject patch = new JsonObject();
    from.keySet().stream()
        .filter(name -> !to.has(name))
        .forEach(name -> patch.add(name, JsonNull.INSTANCE));
    for (Map.Entry<String, JsonElement> field : to.entrySet()) {
      JsonElement old = KubeJson.at(from, field.getKey());
      if (!old.equals(field.getValue())) {
        patch.add(
            field.getKey(),
            old instanceof JsonObject before && field.getValue() instanceof JsonObject after
                ? mergePatch(before, after)
                : field.getValue());
      }
    }
    return patch;
  }

  private static JsonElement tree(Object value) {
    if (value instanceof JsonElement element) {
      return element;
    } else if (value instanceof Record record) {
      return Codec.write(record);
    } else if (value instanceof Iterable<?> items) {
      JsonArray array = new JsonArray();
      items.forEach(item -> array.add(tree(item)));
      return array;
    } else if (value instanceof Map<?, ?> map) {
      JsonObject object = new JsonObject();
      new TreeMap<>(map).forEach((key, item) -> object.add(key.toString(), tree(item)));
      return object;
    } else if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    }
    return value instanceof Number number
        ? new JsonPrimitive(number)
        : new JsonPrimitive((String) value);
  }
}
