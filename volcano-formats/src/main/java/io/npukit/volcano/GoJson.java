package io.npukit.volcano;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * A JSON object under construction, in the very bytes that Go's {@code encoding/json} would write.
 * Fields keep the order in which they are added, like those of a Go struct.
 */
final class GoJson {
  private static final Comparator<String> BYTE_ORDER =
      Comparator.comparing(key -> key.getBytes(StandardCharsets.UTF_8), Arrays::compareUnsigned);
  private static final int LINE_SEPARATOR = 0x2028;
  private static final int PARAGRAPH_SEPARATOR = 0x2029;
  private static final int REPLACEMENT = 0xFFFD;

  private final StringJoiner fields = new StringJoiner(",", "{", "}");

  GoJson text(String name, String value) {
    return json(name, string(value));
  }

  GoJson number(String name, long value) {
    return json(name, Long.toString(value));
  }

  /** Adds a field whose value is JSON already. */
  GoJson json(String name, String json) {
    fields.add(string(name) + ":" + json);
    return this;
  }

  @Override
  public String toString() {
    return fields.toString();
  }

  /** Writes a Go map, whose keys come in the order of their UTF-8 bytes. */
  static <T> String map(Map<String, T> map, Function<T, String> toJson) {
    GoJson object = new GoJson();
    map.entrySet().stream()
        .sorted(Map.Entry.comparingByKey(BYTE_ORDER))
        .forEachOrdered(entry -> object.json(entry.getKey(), toJson.apply(entry.getValue())));
    return object.toString();
  }

  static <T> String array(List<T> items, Function<T, String> toJson) {
    StringJoiner array = new StringJoiner(",", "[", "]");
    items.forEach(item -> array.add(toJson.apply(item)));
    return array.toString();
  }

  static String string(String value) {
    StringBuilder json = new StringBuilder("\"");
    value.codePoints().forEachOrdered(character -> append(json, character));
    return json.append('"').toString();
  }

  private static void append(StringBuilder json, int character) {
    switch (character) {
      case '"', '\\' -> json.append('\\').appendCodePoint(character);
      case '\n' -> json.append("\\n");
      case '\r' -> json.append("\\r");
      case '\t' -> json.append("\\t");
      case '<', '>', '&', LINE_SEPARATOR, PARAGRAPH_SEPARATOR -> json.append(escape(character));
      default -> {
        if (character < ' ') {
          json.append(escape(character));
        } else {
          // Go reads half a surrogate pair as the replacement character, and hashes that.
          boolean half = Character.getType(character) == Character.SURROGATE;
          json.appendCodePoint(half ? REPLACEMENT : character);
        }
      }
    }
  }

  private static String escape(int character) {
    return "\\u" + HexFormat.of().toHexDigits((char) character);
  }
}
