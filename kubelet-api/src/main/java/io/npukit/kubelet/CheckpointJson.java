package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;

/** Reads the JSON files that the kubelet writes for itself, within limits. */
final class CheckpointJson {
  private static final int LARGEST_MEBIBYTES = 16;
  private static final int DEEPEST_NESTING = 32;

  private CheckpointJson() {}

  interface Parser<T> {
    T parse(JsonReader json) throws IOException;
  }

  static <T> T read(Path file, Parser<T> parser) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new IOException(describe(file, "it is not a plain file"));
    }
    if (attributes.size() > LARGEST_MEBIBYTES << 20) {
      throw new IOException(describe(file, "it is larger than " + LARGEST_MEBIBYTES + " MiB"));
    }
    try (JsonReader json = open(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      return parser.parse(json);
    } catch (EOFException e) {
      throw new IOException(describe(file, "it is empty or cut short"), e);
    } catch (MalformedJsonException | IllegalStateException e) {
      // Gson's later lines, and its advice to parse leniently, are for programmers.
      String cause = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new IOException(describe(file, cause.replaceFirst("^Use .* to accept ", "")), e);
    }
  }

  static JsonReader open(Reader text) {
    JsonReader json = new JsonReader(text);
    json.setStrictness(Strictness.STRICT);
    json.setNestingLimit(DEEPEST_NESTING);
    return json;
  }

  private static String describe(Path file, String cause) {
    return "Cannot read the kubelet's checkpoint %s: %s. Check that the kubelet wrote this file."
        .formatted(file, Text.oneLine(cause));
  }

  /** Opens an object and moves to a field. As in Go, the name's letter case does not matter. */
  static void enter(JsonReader json, String field) throws IOException {
    json.beginObject();
    if (!seek(json, field)) {
      throw new MalformedJsonException("it has no field " + field);
    }
  }

  static void leave(JsonReader json, String field) throws IOException {
    if (seek(json, field)) {
      throw new MalformedJsonException("it has the field " + field + " twice");
    }
    json.endObject();
  }

  static boolean seek(JsonReader json, String field) throws IOException {
    while (json.hasNext()) {
      if (json.nextName().equalsIgnoreCase(field)) {
        return true;
      }
      json.skipValue();
    }
    return false;
  }

  static void readStrings(JsonReader json, Collection<String> into) throws IOException {
    if (!skipNull(json)) {
      json.beginArray();
      while (json.hasNext()) {
        into.add(json.nextString());
      }
      json.endArray();
    }
  }

  static boolean skipNull(JsonReader json) throws IOException {
    if (json.peek() != JsonToken.NULL) {
      return false;
    }
    json.nextNull();
    return true;
  }
}
