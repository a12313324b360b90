package io.npukit.volcano;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A value in a JSON document, whose errors name the document and the field. As in Go, {@code null}
 * is an absent field, an empty list or an empty map.
 */
final class JsonValue {
  private static final int MAX_DEPTH = 16;

  private final Source source;
  private final String name;
  private final JsonElement element;

  private JsonValue(Source source, String name, JsonElement element) {
    this.source = source;
    this.name = name;
    this.element = element;
  }

  static JsonValue parse(Source source, String text) throws FormatException {
    source.checkSize(text);
    if (text.isBlank()) {
      throw source.refuse("it is empty");
    }
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(Strictness.STRICT);
    reader.setNestingLimit(MAX_DEPTH);
    try {
      JsonElement root = JsonParser.parseReader(reader);
      if (reader.peek() == JsonToken.END_DOCUMENT) {
        return new JsonValue(source, "the top level", root);
      }
    } catch (JsonParseException | IOException e) {
      // Gson's message repeats keys of the input at any length, so it is no safe cause.
      throw malformed(source, reader);
    }
    throw malformed(source, reader);
  }

  private static FormatException malformed(Source source, JsonReader reader) {
    return source.refuse(
        "it is not JSON, or is nested over %s deep, at %s"
            .formatted(MAX_DEPTH, Source.quote(reader.getPath())));
  }

  JsonValue field(String key) throws FormatException {
    return optional(key).orElseThrow(() -> source.refuse(name + " has no field " + key));
  }

  Optional<JsonValue> optional(String key) throws FormatException {
    return Optional.ofNullable(object().get(key))
        .filter(value -> !value.isJsonNull())
        .map(value -> new JsonValue(source, key, value));
  }

  /** Finds a field as Go does: in any letter case, and the last of several. */
  Optional<JsonValue> optionalInAnyCase(String key) throws FormatException {
    return object().entrySet().stream()
        .filter(member -> member.getKey().equalsIgnoreCase(key) && !member.getValue().isJsonNull())
        .reduce((earlier, later) -> later)
        .map(member -> new JsonValue(source, key, member.getValue()));
  }

  /** Returns the same value under the name by which errors should call it. */
  JsonValue named(String newName) {
    return new JsonValue(source, newName, element);
  }

  /** Returns a field's text, which is empty if the field is absent. */
  String textOrEmpty(String key) throws FormatException {
    Optional<JsonValue> value = optional(key);
    return value.isPresent() ? value.get().text() : "";
  }

  /** Returns a field's text, unless it is absent or empty. */
  Optional<String> optionalText(String key) throws FormatException {
    return Optional.of(textOrEmpty(key)).filter(text -> !text.isEmpty());
  }

  /** Returns the members of a field that holds a map. */
  Map<String, JsonValue> members(String key) throws FormatException {
    Optional<JsonValue> value = optional(key);
    return value.isPresent() ? value.get().members() : Map.of();
  }

  Map<String, JsonValue> members() throws FormatException {
    Map<String, JsonValue> members = new LinkedHashMap<>();
    if (!element.isJsonNull()) {
      for (Map.Entry<String, JsonElement> member : object().entrySet()) {
        String key = member.getKey();
        members.put(key, new JsonValue(source, Source.quote(key), member.getValue()));
      }
    }
    return members;
  }

  /** Returns the items of a field that holds a list. */
  List<JsonValue> items(String key) throws FormatException {
    Optional<JsonValue> value = optional(key);
    return value.isPresent() ? value.get().items() : List.of();
  }

  List<JsonValue> items() throws FormatException {
    List<JsonValue> items = new ArrayList<>();
    if (element.isJsonArray()) {
      String itemName = "an item of " + name;
      element.getAsJsonArray().forEach(item -> items.add(new JsonValue(source, itemName, item)));
    } else if (!element.isJsonNull()) {
      throw isNot("a list");
    }
    return items;
  }

  String text() throws FormatException {
    if (element instanceof JsonPrimitive primitive && primitive.isString()) {
      return primitive.getAsString();
    }
    throw isNot("a string");
  }

  /** Returns a whole number. The formats put some in quotes, and either form is accepted. */
  long number(long min, long max) throws FormatException {
    if (element instanceof JsonPrimitive primitive) {
      return Decimals.parse(source, name, primitive.getAsString(), min, max);
    }
    throw isNot("a number");
  }

  int int32() throws FormatException {
    return (int) number(Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  private JsonObject object() throws FormatException {
    if (element instanceof JsonObject object) {
      return object;
    }
    throw isNot("an object");
  }

  private FormatException isNot(String expected) {
    return source.refuse(name + " is not " + expected);
  }
}
