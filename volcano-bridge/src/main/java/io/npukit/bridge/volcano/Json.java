package io.npukit.bridge.volcano;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads Kubernetes objects as Go does: a field that is absent, or of another type, is empty. */
final class Json {
  private Json() {}

  static JsonObject child(JsonObject parent, String... path) {
    JsonObject current = parent;
    for (String name : path) {
      current = current.get(name) instanceof JsonObject child ? child : new JsonObject();
    }
    return current;
  }

  /** Returns the child, which is added if it is absent. */
  static JsonObject open(JsonObject parent, String name) {
    JsonObject child = child(parent, name);
    parent.add(name, child);
    return child;
  }

  static List<JsonObject> children(JsonObject parent, String name) {
    List<JsonObject> children = new ArrayList<>();
    if (parent.get(name) instanceof JsonArray array) {
      for (JsonElement element : array) {
        if (element instanceof JsonObject child) {
          children.add(child);
        }
      }
    }
    return children;
  }

  static String text(JsonObject parent, String name) {
    return parent.get(name) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  static Map<String, String> texts(JsonObject parent, String... path) {
    JsonObject object = child(parent, path);
    Map<String, String> texts = new HashMap<>();
    object.keySet().forEach(key -> texts.put(key, text(object, key)));
    return texts;
  }

  static String version(JsonObject object) {
    return text(child(object, "metadata"), "resourceVersion");
  }

  static String uid(JsonObject object) {
    return text(child(object, "metadata"), "uid");
  }
}
