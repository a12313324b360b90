package io.npukit.kube;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads Kubernetes objects as Go does: a field that is absent, or of another type, is empty. A path
 * is the names of the fields that lead from {@code root} to a value.
 */
public final class KubeJson {
  private KubeJson() {}

  /** Returns the element at a path, or JSON's null. */
  public static JsonElement at(JsonElement root, String... path) {
    JsonElement here = root;
    for (String name : path) {
      JsonElement next = here instanceof JsonObject object ? object.get(name) : null;
      here = next == null ? JsonNull.INSTANCE : next;
    }
    return here;
  }

  /** Returns the object at a path, which is part of {@code root} unless it was absent. */
  public static JsonObject child(JsonElement root, String... path) {
    return at(root, path) instanceof JsonObject object ? object : new JsonObject();
  }

  /** Returns the child, which is added if it is absent. */
  public static JsonObject open(JsonObject parent, String name) {
    JsonObject child = child(parent, name);
    parent.add(name, child);
    return child;
  }

  /** Returns the items of the array at a path. */
  public static List<JsonElement> items(JsonElement root, String... path) {
    return at(root, path) instanceof JsonArray array ? array.asList() : List.of();
  }

  /** Returns those {@link #items} that are objects. */
  public static List<JsonObject> children(JsonElement root, String... path) {
    return items(root, path).stream()
        .filter(JsonElement::isJsonObject)
        .map(JsonElement::getAsJsonObject)
        .toList();
  }

  /** Returns the string, number or Boolean at a path as text. */
  public static String text(JsonElement root, String... path) {
    return at(root, path) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** Returns a copy of the map at a path, such as the labels, sorted by key. */
  public static Map<String, String> texts(JsonElement root, String... path) {
    Map<String, String> texts = new TreeMap<>();
    child(root, path).asMap().forEach((key, value) -> texts.put(key, text(value)));
    return texts;
  }

  /** Returns {@code metadata.resourceVersion}. */
  public static String version(JsonObject object) {
    return text(object, "metadata", "resourceVersion");
  }

  /** Returns {@code metadata.uid}. */
  public static String uid(JsonObject object) {
    return text(object, "metadata", "uid");
  }
}
