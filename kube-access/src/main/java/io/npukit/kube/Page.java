package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One answer to a list request.
 *
 * @param head holds the list's own {@code metadata}
 * @param items what trimming left of the objects
 */
record Page(JsonObject head, List<JsonObject> items) {
  /**
   * Holds one untrimmed object at a time. The exception never quotes the input; if the input itself
   * failed, {@link MeteredInput#failure} tells why.
   */
  static Page read(MeteredInput input, UnaryOperator<JsonObject> trim) throws IOException {
    JsonReader json = Json.strictReader(new InputStreamReader(input, UTF_8));
    JsonObject head = new JsonObject();
    List<JsonObject> items = null;
    expect(json, JsonToken.BEGIN_OBJECT);
    json.beginObject();
    while (peek(json) == JsonToken.NAME) {
      String name = name(json);
      if (name.equals("items")) {
        items = items(json, input, trim);
      } else {
        JsonElement value = value(json);
        if (name.equals("metadata")) {
          head.add(name, value);
        }
      }
    }
    json.endObject();
    expect(json, JsonToken.END_DOCUMENT);
    if (items == null) {
      throw new IOException("it has no items, so the path may not be a collection");
    }
    return new Page(head, items);
  }

  private static List<JsonObject> items(
      JsonReader json, MeteredInput input, UnaryOperator<JsonObject> trim) throws IOException {
    List<JsonObject> items = new ArrayList<>();
    if (peek(json) == JsonToken.NULL) {
      json.nextNull();
      return items;
    }
    expect(json, JsonToken.BEGIN_ARRAY);
    json.beginArray();
    int keptValues = 0;
    while (peek(json) != JsonToken.END_ARRAY) {
      expect(json, JsonToken.BEGIN_OBJECT);
      JsonObject kept = trim.apply(value(json).getAsJsonObject());
      keptValues += size(kept);
      if (keptValues > Json.MAX_VALUES) {
        throw Json.tooManyValues();
      }
      items.add(kept);
      input.nextObject();
    }
    json.endArray();
    return items;
  }

  private static int size(JsonElement element) {
    Iterable<JsonElement> parts = List.of();
    if (element instanceof JsonObject object) {
      parts = object.asMap().values();
    } else if (element instanceof JsonArray array) {
      parts = array;
    }
    int size = 1;
    for (JsonElement part : parts) {
      size += size(part);
    }
    return size;
  }

  private static void expect(JsonReader json, JsonToken token) throws IOException {
    if (peek(json) != token) {
      throw new IOException("it is not one list of objects");
    }
  }

  // Gson's own messages quote the input, so each read that can fail is reworded.

  private static JsonToken peek(JsonReader json) throws IOException {
    try {
      return json.peek();
    } catch (IOException e) {
      throw Json.malformed();
    }
  }

  private static String name(JsonReader json) throws IOException {
    try {
      return json.nextName();
    } catch (IOException e) {
      throw Json.malformed();
    }
  }

  private static JsonElement value(JsonReader json) throws IOException {
    try {
      return JsonParser.parseReader(json);
    } catch (JsonParseException e) {
      throw Json.malformed();
    }
  }
}
