package io.npukit.node.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.StringReader;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the JSON that an admin wrote: strictly, within limits, and saying where it is broken. */
final class JsonText {
  /** Ten times the vendor's larger file; four such texts fit a state file. */
  static final int LARGEST_BYTES = 64 * 1024;

  private static final int DEEPEST_NESTING = 8;
  private static final Pattern POSITION = Pattern.compile("line \\d+ column \\d+");

  private JsonText() {}

  static JsonElement parse(String text) {
    if (text.length() > LARGEST_BYTES || text.getBytes(UTF_8).length > LARGEST_BYTES) {
      throw tooLarge();
    }
    if (text.replace("\uFEFF", "").isBlank()) {
      throw new PolicyException("it is empty; write its JSON, or remove it");
    }
    // The reader skips a byte order mark.
    JsonReader reader = new JsonReader(new StringReader(text));
    reader.setStrictness(Strictness.STRICT);
    try {
      JsonElement value = read(reader, 1);
      if (reader.peek() != JsonToken.END_DOCUMENT) {
        throw new IOException("Text follows the value");
      }
      return value;
    } catch (IOException e) {
      throw new PolicyException(
          "it is not valid JSON near "
              + position(reader)
              + "; look there for a missing or extra comma, quote or bracket, or a comment",
          e);
    }
  }

  static PolicyException tooLarge() {
    return new PolicyException("it is larger than 64 KiB; check that it is the right file");
  }

  /** Gson's own tree keeps the last of two equal keys, which would drop a list without a word. */
  private static JsonElement read(JsonReader reader, int depth) throws IOException {
    if (depth > DEEPEST_NESTING) {
      throw new PolicyException(
          "it is nested too deeply near " + position(reader) + "; remove the extra brackets");
    }
    return switch (reader.peek()) {
      case BEGIN_OBJECT -> readObject(reader, depth);
      case BEGIN_ARRAY -> readArray(reader, depth);
      case STRING -> new JsonPrimitive(reader.nextString());
      case BOOLEAN -> new JsonPrimitive(reader.nextBoolean());
      case NUMBER -> JsonParser.parseString(reader.nextString());
      default -> {
        reader.nextNull();
        yield JsonNull.INSTANCE;
      }
    };
  }

  private static JsonObject readObject(JsonReader reader, int depth) throws IOException {
    JsonObject object = new JsonObject();
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    reader.beginObject();
    while (reader.hasNext()) {
      String key = reader.nextName().strip();
      if (!keys.add(key)) {
        throw new PolicyException(
            "the key "
                + Item.quote(new JsonPrimitive(key))
                + " comes a second time near "
                + position(reader)
                + "; merge the two");
      }
      object.add(key, read(reader, depth + 1));
    }
    reader.endObject();
    return object;
  }

  private static JsonArray readArray(JsonReader reader, int depth) throws IOException {
    JsonArray array = new JsonArray();
    reader.beginArray();
    while (reader.hasNext()) {
      array.add(read(reader, depth + 1));
    }
    reader.endArray();
    return array;
  }

  private static String position(JsonReader reader) {
    Matcher position = POSITION.matcher(reader.toString());
    return position.find() ? position.group() : reader.getPath();
  }
}
