package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Optional;

/** Reads JSON of bounded depth, and picks fields out of it without trusting their types. */
final class Json {
  static final int MAX_DEPTH = 200;

  /** A tree takes about a hundred bytes for each value, however short its text. */
  static final int MAX_VALUES = 300_000;

  private Json() {}

  /** The exception never quotes the input. */
  static JsonObject parse(byte[] content) throws IOException {
    if (countValues(content) > MAX_VALUES) {
      throw new IOException("it has over " + MAX_VALUES + " values");
    }
    var reader = new JsonReader(new InputStreamReader(new ByteArrayInputStream(content), UTF_8));
    reader.setStrictness(Strictness.STRICT);
    reader.setNestingLimit(MAX_DEPTH);
    try {
      if (JsonParser.parseReader(reader) instanceof JsonObject object
          && reader.peek() == JsonToken.END_DOCUMENT) {
        return object;
      }
    } catch (JsonParseException | IOException e) {
      throw malformed();
    }
    throw malformed();
  }

  /** Returns the string or number at a path of keys, unless it is missing or empty. */
  static Optional<String> text(JsonObject root, String... keys) {
    JsonElement element = root;
    for (String key : keys) {
      if (!(element instanceof JsonObject object) || !object.has(key)) {
        return Optional.empty();
      }
      element = object.get(key);
    }
    return element.isJsonPrimitive()
        ? Optional.of(element.getAsString()).filter(text -> !text.isEmpty())
        : Optional.empty();
  }

  /** Every value but the first follows a comma or an opening bracket. */
  private static int countValues(byte[] content) {
    int values = 0;
    boolean inString = false;
    boolean escaped = false;
    for (byte next : content) {
      if (!inString && (next == ',' || next == '[' || next == '{')) {
        values++;
      }
      inString ^= next == '"' && !escaped;
      escaped = next == '\\' && !escaped;
    }
    return values;
  }

  private static IOException malformed() {
    return new IOException("it is not one JSON object of at most " + MAX_DEPTH + " levels");
  }
}
