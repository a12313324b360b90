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
import java.io.Reader;
import java.util.Optional;

/** Reads JSON of bounded depth, and picks fields out of it without trusting their types. */
final class Json {
  static final int MAX_DEPTH = 200;

  /** A tree takes about a hundred bytes for each value, however short its text. */
  static final int MAX_VALUES = 300_000;

  private Json() {}

  /** The exception never quotes the input. */
  static JsonObject parse(byte[] content) throws IOException {
    ValueCounter values = new ValueCounter();
    values.add(content, 0, content.length);
    if (values.count() > MAX_VALUES) {
      throw tooManyValues();
    }
    var reader = strictReader(new InputStreamReader(new ByteArrayInputStream(content), UTF_8));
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

  /** Counts the values in a text that comes in pieces, without parsing it. */
  static final class ValueCounter {
    private int count;
    private boolean inString;
    private boolean escaped;

    /** Every value but the first follows a comma or an opening bracket. */
    void add(byte[] text, int offset, int length) {
      for (int i = offset; i < offset + length; i++) {
        byte next = text[i];
        if (!inString && (next == ',' || next == '[' || next == '{')) {
          count++;
        }
        inString ^= next == '"' && !escaped;
        escaped = next == '\\' && !escaped;
      }
    }

    int count() {
      return count;
    }
  }

  static JsonReader strictReader(Reader text) {
    JsonReader reader = new JsonReader(text);
    reader.setStrictness(Strictness.STRICT);
    reader.setNestingLimit(MAX_DEPTH);
    return reader;
  }

  static IOException tooManyValues() {
    return new IOException("it has over " + MAX_VALUES + " values");
  }

  static IOException malformed() {
    return new IOException("it is not one JSON object of at most " + MAX_DEPTH + " levels");
  }
}
