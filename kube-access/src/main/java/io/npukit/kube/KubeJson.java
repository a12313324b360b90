package io.npukit.kube;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads Kubernetes objects as Go does: a field that is absent, or of another type, is empty. */
public final class KubeJson {
  private KubeJson() {}

  /** Returns the object at a path. */
  public static JsonObject child(JsonObject parent, String... path) {
    JsonObject current = parent;
    for (String name : path) {
      current = current.get(name) instanceof JsonObject child ? child : new JsonObject();
    }
    return current;
  }

  /** Returns the child, which is added if it is absent. */
  public static JsonObject open(JsonObject parent, String name) {
    JsonObject child = child(parent, name);
    parent.add(name, child);
    return child;
  }

  /** Returns the objects in an array. */
  public static List<JsonObject> children(JsonObject parent, String name) {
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

  /** Returns a string, a number or a boolean as text. */
  public static String text(JsonObject parent, String name) {
    return parent.get(name) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** Returns the map at a path, such as the labels. */
  public static Map<String, String> texts(JsonObject parent, String... path) {
    JsonObject object = child(parent, path);
    Map<String, String> texts = new HashMap<>();
    object.keySet().forEach(key -> texts.put(key, text(object, key)));
    return texts;
  }

  /** Returns {@code metadata.resourceVersion}. */
  public static String version(JsonObject object) {
    return text(child(object, "metadata"), "resourceVersion");
  }

  /** Returns {@code metadata.uid}. */
  public static String uid(JsonObject object) {
    return text(child(object, "metadata"), "uid");
  }
}
