package io.npukit.examples.extender;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.npukit.kube.KubeJson;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The body of a filter, prioritize, preempt or bind call. Go writes the members' names as they are
 * in its types, and reads them in any letter case.
 *
 * @param members all members but the nodes, by their names in lower case
 * @param nodeNames the candidates, in whichever form they came
 * @param nodes each candidate's whole Node as JSON, unless only names came
 */
record Call(JsonObject members, List<String> nodeNames, Optional<List<String>> nodes) {
  static final long MAX_BYTES = 128L << 20;

  /** For one Pod or Node, which is parsed whole. etcd holds none of half this size. */
  static final long MAX_MEMBER_BYTES = 4L << 20;

  static final int MAX_NODES = 50_000;

  /** The body is over a limit. */
  static final class TooLargeException extends IOException {
    TooLargeException() {
      super(
          "A call may have %d MiB and %d nodes, and one object in it %d MiB. Set nodeCacheCapable."
              .formatted(MAX_BYTES >> 20, MAX_NODES, MAX_MEMBER_BYTES >> 20));
    }
  }

  /** Reads a body as it arrives, and throws if it is no such call. */
  static Call read(InputStream body) throws IOException {
    Meter meter = new Meter(body);
    JsonReader in = new JsonReader(new InputStreamReader(meter, StandardCharsets.UTF_8));
    JsonObject members = new JsonObject();
    List<String> names = new ArrayList<>();
    Optional<List<String>> nodes = Optional.empty();
    try {
      in.beginObject();
      while (in.hasNext()) {
        String key = in.nextName().toLowerCase(Locale.ROOT);
        if (in.peek() == JsonToken.NULL) {
          in.nextNull();
        } else if (key.equals("nodenames") && names.isEmpty()) {
          in.beginArray();
          while (in.hasNext()) {
            add(names, in.nextString());
          }
          in.endArray();
        } else if (key.equals("nodes")) {
          names.clear();
          nodes = Optional.of(readNodes(in, meter, names));
        } else {
          members.add(key, JsonParser.parseReader(in));
        }
      }
      in.endObject();
    } catch (IllegalStateException | JsonParseException e) {
      throw e.getCause() instanceof TooLargeException limit ? limit : new IOException(e);
    }
    return new Call(members, names, nodes);
  }

  JsonObject pod() {
    return members.get("pod") instanceof JsonObject pod ? pod : new JsonObject();
  }

  /** The scheduler goes on with the Nodes that come back, so they are kept whole, but as text. */
  private static List<String> readNodes(JsonReader in, Meter meter, List<String> names)
      throws IOException {
    List<String> nodes = new ArrayList<>();
    in.beginObject();
    while (in.hasNext()) {
      if (!in.nextName().equals("items") || in.peek() == JsonToken.NULL) {
        in.skipValue();
        continue;
      }
      in.beginArray();
      while (in.hasNext()) {
        JsonElement node = JsonParser.parseReader(in);
        add(names, KubeJson.text(node, "metadata", "name"));
        nodes.add(node.toString());
        meter.member = 0;
      }
      in.endArray();
    }
    in.endObject();
    return nodes;
  }

  private static void add(List<String> names, String name) throws TooLargeException {
    if (names.size() == MAX_NODES) {
      throw new TooLargeException();
    }
    names.add(name);
  }

  /** Counts the bytes of the body, and those since the last Node. */
  private static final class Meter extends FilterInputStream {
    private long total;
    private long member;

    Meter(InputStream body) {
      super(body);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      int count = super.read(buffer, offset, length);
      total += Math.max(0, count);
      member += Math.max(0, count);
      if (total > MAX_BYTES || member > MAX_MEMBER_BYTES) {
        throw new TooLargeException();
      }
      return count;
    }
  }
}
