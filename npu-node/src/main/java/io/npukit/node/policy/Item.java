package io.npukit.node.policy;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A place in a policy file and what stands there. Each reading either succeeds or throws a {@link
 * PolicyException} that names the place. As for the vendor, keys match in any letter case, and
 * {@code null} is the same as leaving a value out.
 */
record Item(String path, JsonElement json) {
  private static final int LONGEST_QUOTE = 40;

  static Item root(String text) {
    Item root = new Item("", JsonText.parse(text));
    if (!root.json.isJsonObject()) {
      throw root.refuse("a JSON object, in { }");
    }
    return root;
  }

  boolean isAbsent() {
    return json.isJsonNull();
  }

  /** Refuses all but an object with some of these keys, so that no misspelt key goes unnoticed. */
  Item withKeys(List<String> known) {
    if (!isAbsent() && !json.isJsonObject()) {
      throw refuse("an object, in { }");
    }
    for (String key : members().keySet()) {
      if (known.stream().noneMatch(key::equalsIgnoreCase)) {
        throw new PolicyException(
            "%s has the unknown key %s; use one of %s"
                .formatted(name(), quote(new JsonPrimitive(key)), String.join(", ", known)));
      }
    }
    return this;
  }

  Item get(String key) {
    JsonElement value =
        members().entrySet().stream()
            .filter(member -> member.getKey().equalsIgnoreCase(key))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(JsonNull.INSTANCE);
    return new Item(path.isEmpty() ? key : path + "." + key, value);
  }

  List<Item> elements() {
    List<Item> elements = new ArrayList<>();
    if (json instanceof JsonArray array) {
      for (JsonElement element : array) {
        elements.add(new Item(path + "[" + elements.size() + "]", element));
      }
    } else if (!isAbsent()) {
      throw refuse("a list, in [ ]");
    }
    return elements;
  }

  List<FaultCode> codes() {
    return elements().stream().map(Item::code).toList();
  }

  long number(long least, long most) {
    String wanted = "a whole number from " + least + " to " + most + ", without quotes";
    if (json instanceof JsonPrimitive primitive && primitive.isNumber()) {
      double value = primitive.getAsDouble();
      if (value >= (double) least && value <= (double) most && value == Math.rint(value)) {
        return (long) value;
      }
    }
    throw refuse(wanted);
  }

  FaultLevel level(List<FaultLevel> allowed) {
    String name = text().orElse("").strip();
    return allowed.stream()
        .filter(level -> level.vendorName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                refuse(
                    "one of "
                        + allowed.stream()
                            .map(FaultLevel::vendorName)
                            .collect(Collectors.joining(", "))));
  }

  PolicyException refuse(String wanted) {
    return new PolicyException(
        name() + " is " + (isAbsent() ? "missing" : quote(json)) + "; write " + wanted);
  }

  /** Returns a value as one short line. */
  static String quote(JsonElement value) {
    String text = value.toString();
    return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
  }

  private FaultCode code() {
    try {
      return FaultCode.parse(text().orElse(""));
    } catch (IllegalArgumentException e) {
      throw refuse("one hexadecimal fault code in quotes, such as \"80E01801\"");
    }
  }

  private Optional<String> text() {
    return json instanceof JsonPrimitive primitive && primitive.isString()
        ? Optional.of(primitive.getAsString())
        : Optional.empty();
  }

  private Map<String, JsonElement> members() {
    return json instanceof JsonObject object ? object.asMap() : Map.of();
  }

  private String name() {
    return path.isEmpty() ? "the top level" : path;
  }
}
