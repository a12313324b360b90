package io.npukit.examples.extender;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads Kubernetes objects. What is absent, or of another type, reads as empty. */
final class Json {
  private Json() {}

  static JsonElement at(JsonElement root, String... path) {
    JsonElement here = root;
    for (String key : path) {
      JsonElement next = here instanceof JsonObject object ? object.get(key) : null;
      here = next == null ? JsonNull.INSTANCE : next;
    }
    return here;
  }

  static String text(JsonElement root, String... path) {
    return at(root, path) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  static List<JsonElement> items(JsonElement root, String... path) {
    return at(root, path) instanceof JsonArray array ? array.asList() : List.of();
  }

  static Map<String, String> texts(JsonElement root, String... path) {
    Map<String, String> texts = new HashMap<>();
    if (at(root, path) instanceof JsonObject object) {
      object.entrySet().forEach(entry -> texts.put(entry.getKey(), text(entry.getValue())));
    }
    return Map.copyOf(texts);
  }

  /** Returns an object with only these members, each given as a path with dots. */
  static JsonObject only(JsonElement object, List<String> paths) {
    JsonObject kept = new JsonObject();
    for (String path : paths) {
      String[] keys = path.split("\\.", -1);
      put(kept, at(object, keys), keys);
    }
    return kept;
  }

  /** Sets a member, and creates the objects on the way to it. */
  static void put(JsonObject root, JsonElement value, String... path) {
    JsonObject here = root;
    for (int depth = 0; depth < path.length - 1; depth++) {
      if (!here.has(path[depth])) {
        here.add(path[depth], new JsonObject());
      }
      here = here.getAsJsonObject(path[depth]);
    }
    here.add(path[path.length - 1], value);
  }
}
