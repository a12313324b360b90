package io.npukit.operator.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.operator.api.Codec;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Finds the unknown fields and the values of a wrong type, which the API server refuses and {@link
 * Codec} lets pass.
 */
final class Shape {
  private static final String INT_OR_STRING = "spec.upgrade.maxUnavailable";

  private final Map<String, String> complaints = new LinkedHashMap<>();

  /** Returns a line for each field that is wrong. */
  List<String> problems() {
    return complaints.entrySet().stream().map(it -> it.getKey() + " " + it.getValue()).toList();
  }

  /** Tells whether a problem is only the echo of a wrong field, which now reads as absent. */
  boolean explains(String problem) {
    return complaints.keySet().stream()
        .anyMatch(field -> problem.startsWith(field + " ") || problem.startsWith(field + "."));
  }

  /** Notes the fields of an object that are not among the known. */
  void onlyFields(String prefix, JsonObject object, Collection<String> known) {
    for (String name : object.keySet()) {
      if (!known.contains(name)) {
        complaints.put(
            "%s%.80s".formatted(prefix, name),
            "is not a known field. "
                + known.stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .map("Write %s."::formatted)
                    .orElse("The fields there are " + String.join(", ", known) + "."));
      }
    }
  }

  /**
   * Returns a value without its wrong parts, and notes those. A null stays, as it means removal.
   */
  JsonElement sound(String path, JsonElement value, Type type) {
    if (value.isJsonNull()) {
      return value;
    } else if (type instanceof ParameterizedType generic) {
      Type item = generic.getActualTypeArguments()[0];
      return generic.getRawType() == List.class ? list(path, value, item) : map(path, value);
    }
    Class<?> raw = (Class<?>) type;
    if (raw.isRecord()) {
      return record(path, value, raw);
    } else if (raw.isEnum()) {
      return word(path, value, raw);
    } else if (raw == boolean.class) {
      return value instanceof JsonPrimitive flag && flag.isBoolean()
          ? value
          : wrong(path, "is not a Boolean. Write true or false, without quotes.");
    } else if (raw == int.class || (path.equals(INT_OR_STRING) && !isText(value))) {
      return integer(path, value);
    }
    return isText(value) ? value : wrong(path, "is not text. Write one value, in quotes.");
  }

  private JsonElement record(String path, JsonElement value, Class<?> type) {
    if (!(value instanceof JsonObject given)) {
      return wrong(path, "is not a map. Write its fields below it, indented.");
    }
    List<RecordComponent> fields = List.of(type.getRecordComponents());
    onlyFields(path + ".", given, fields.stream().map(RecordComponent::getName).toList());
    JsonObject kept = new JsonObject();
    for (RecordComponent field : fields) {
      String name = field.getName();
      if (given.has(name)) {
        kept.add(name, sound(path + "." + name, given.get(name), field.getGenericType()));
      }
    }
    return kept;
  }

  private JsonElement list(String path, JsonElement value, Type type) {
    if (!(value instanceof JsonArray given)) {
      return wrong(path, "is not a list. Start each entry with a dash.");
    }
    JsonArray kept = new JsonArray();
    for (JsonElement item : given) {
      kept.add(sound(path + "[" + kept.size() + "]", item, type));
    }
    return kept;
  }

  private JsonElement map(String path, JsonElement value) {
    if (!(value instanceof JsonObject given)) {
      return wrong(path, "is not a map. Write each label as name: value.");
    }
    JsonObject kept = new JsonObject();
    given
        .asMap()
        .forEach(
            (key, item) ->
                kept.add(key, sound("%s[%.80s]".formatted(path, key), item, String.class)));
    return kept;
  }

  private JsonElement word(String path, JsonElement value, Class<?> type) {
    List<String> words =
        Arrays.stream(type.getEnumConstants()).map(it -> Codec.word((Enum<?>) it)).toList();
    return isText(value) && words.contains(value.getAsString())
        ? value
        : wrong(
            path,
            words.stream()
                .collect(
                    Collectors.joining(
                        "\", \"",
                        "is not a known word. Write one of \"",
                        "\", in this case and in quotes.")));
  }

  private JsonElement integer(String path, JsonElement value) {
    if (value instanceof JsonPrimitive number
        && number.isNumber()
        && number.getAsDouble() == (int) number.getAsDouble()) {
      return new JsonPrimitive((int) number.getAsDouble());
    }
    return wrong(
        path, "is not a whole number below 2147483648. Write one, without quotes or a unit.");
  }

  private static boolean isText(JsonElement value) {
    return value instanceof JsonPrimitive text && text.isString();
  }

  private JsonElement wrong(String path, String complaint) {
    complaints.put(path, complaint);
    return JsonNull.INSTANCE;
  }
}
