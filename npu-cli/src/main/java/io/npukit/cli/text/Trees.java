package io.npukit.cli.text;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Map;
import java.util.TreeMap;

/** Picks values out of JSON without trusting its shape. Pure. */
public final class Trees {
  private Trees() {}

  /** Returns the object at a path of keys, or an empty one. */
  public static JsonObject object(JsonObject root, String... keys) {
    JsonObject at = root;
    for (String key : keys) {
      at = at.get(key) instanceof JsonObject child ? child : new JsonObject();
    }
    return at;
  }

  /** Returns a member's string, number or Boolean as text, or else empty text. */
  public static String text(JsonObject object, String key) {
    return object.get(key) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** Returns the text of each member. */
  public static Map<String, String> texts(JsonObject object) {
    Map<String, String> texts = new TreeMap<>();
    object.keySet().forEach(key -> texts.put(key, text(object, key)));
    return texts;
  }
}
