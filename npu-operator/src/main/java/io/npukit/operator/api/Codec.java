package io.npukit.operator.api;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns records into JSON and back. No field is ever null: an absent one reads as its {@link
 * Default}, or else as empty, zero, false or its enum's first constant. Unknown fields are skipped,
 * and empty ones are not written.
 */
public final class Codec {
  private static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(
              Instant.class,
              (JsonSerializer<Instant>)
                  (time, type, context) ->
                      new JsonPrimitive(time.truncatedTo(ChronoUnit.SECONDS).toString()))
          .registerTypeAdapter(
              Instant.class,
              (JsonDeserializer<Instant>)
                  (json, type, context) -> OffsetDateTime.parse(json.getAsString()).toInstant())
          .registerTypeAdapter(
              Optional.class,
              (JsonSerializer<Optional<?>>)
                  (value, type, context) ->
                      value.isEmpty() ? JsonNull.INSTANCE : context.serialize(value.get()))
          .registerTypeAdapter(
              Optional.class,
              (JsonDeserializer<Optional<?>>)
                  (json, type, context) ->
                      json.getAsJsonArray().asList().stream()
                          .findFirst()
                          .map(value -> context.deserialize(value, argument(type))))
          .create();

  private Codec() {}

  /**
   * Reads a record.
   *
   * @throws IllegalArgumentException naming the field, if one has a value of the wrong kind
   */
  public static <T extends Record> T read(JsonObject json, Class<T> type) {
    try {
      return GSON.fromJson(completed(json, type, ""), type);
    } catch (JsonParseException | DateTimeException e) {
      throw new IllegalArgumentException(String.valueOf(e.getMessage()), e);
    }
  }

  /** Returns the record that an empty object reads as. */
  public static <T extends Record> T defaults(Class<T> type) {
    return read(new JsonObject(), type);
  }

  /** Writes a record. Times are cut to whole seconds, as the API server's own are. */
  public static JsonObject write(Record value) {
    return pruned(GSON.toJsonTree(value)).getAsJsonObject();
  }

  /** Returns an enum's constant as the resources spell it. */
  public static String word(Enum<?> constant) {
    return GSON.toJsonTree(constant).getAsString();
  }

  /** Gson skips its adapters for a null, so an Optional is handed over as a list of one or none. */
  private static JsonElement completed(JsonElement json, Type type, String path) {
    Class<?> raw = (Class<?>) (type instanceof ParameterizedType p ? p.getRawType() : type);
    if (raw.isRecord()) {
      return completedRecord(object(json, path), raw, path);
    } else if (raw == Map.class) {
      return object(json, path);
    } else if (raw == Optional.class || raw == List.class) {
      JsonArray items = new JsonArray();
      if (raw == Optional.class && !json.isJsonNull()) {
        items.add(completed(json, argument(type), path));
      } else if (json instanceof JsonArray given) {
        given.forEach(
            item -> items.add(completed(item, argument(type), path + "[" + items.size() + "]")));
      } else if (!json.isJsonNull()) {
        throw wrong(path, "a list");
      }
      return items;
    } else if (json.isJsonNull()) {
      return raw.isEnum()
          ? GSON.toJsonTree(raw.getEnumConstants()[0])
          : new JsonPrimitive(raw == boolean.class ? "false" : raw.isPrimitive() ? "0" : "");
    } else if (!json.isJsonPrimitive()) {
      throw wrong(path, "a single value");
    } else if (raw.isEnum() && GSON.fromJson(json, raw) == null) {
      throw wrong(
          path, "one of " + Arrays.stream(raw.getEnumConstants()).map(GSON::toJson).toList());
    }
    return json;
  }

  private static JsonObject completedRecord(JsonObject given, Class<?> type, String path) {
    JsonObject complete = new JsonObject();
    for (RecordComponent field : type.getRecordComponents()) {
      String name = field.getName();
      JsonElement value = given.has(name) ? given.get(name) : JsonNull.INSTANCE;
      Default fallback = field.getAnnotation(Default.class);
      if (value.isJsonNull() && fallback != null) {
        value = new JsonPrimitive(fallback.value());
      }
      complete.add(
          name,
          completed(value, field.getGenericType(), path.isEmpty() ? name : path + "." + name));
    }
    return complete;
  }

  private static JsonObject object(JsonElement json, String path) {
    if (json.isJsonNull()) {
      return new JsonObject();
    } else if (json.isJsonObject()) {
      return json.getAsJsonObject();
    }
    throw wrong(path, "a map");
  }

  private static JsonElement pruned(JsonElement json) {
    if (json instanceof JsonArray items) {
      items.forEach(Codec::pruned);
    } else if (json instanceof JsonObject object) {
      object.entrySet().removeIf(field -> isEmpty(pruned(field.getValue())));
    }
    return json;
  }

  private static boolean isEmpty(JsonElement json) {
    return json.equals(new JsonPrimitive(""))
        || json.equals(new JsonArray())
        || json.equals(new JsonObject());
  }

  private static Type argument(Type type) {
    return ((ParameterizedType) type).getActualTypeArguments()[0];
  }

  private static IllegalArgumentException wrong(String path, String expected) {
    return new IllegalArgumentException("%s must be %s.".formatted(path, expected));
  }
}
