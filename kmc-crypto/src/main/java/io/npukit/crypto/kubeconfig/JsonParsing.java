package io.npukit.crypto.kubeconfig;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses strict JSON. */
final class JsonParsing {
  private static final Pattern POSITION = Pattern.compile("line (\\d+) column (\\d+)");

  private final TreeRules rules = new TreeRules();
  private final LineByLine source;
  private final JsonReader json;

  private JsonParsing(String text) {
    source = new LineByLine(text);
    json = new JsonReader(source);
    json.setStrictness(Strictness.STRICT);
  }

  /** The text is not JSON, as opposed to JSON that breaks a limit. */
  static final class Malformed extends Exception {
    private Malformed(String message) {
      super(message);
    }
  }

  static Tree parse(String text) throws KubeConfigException, Malformed {
    JsonParsing parsing = new JsonParsing(text);
    try {
      Tree root = parsing.value(1);
      if (parsing.json.peek() != JsonToken.END_DOCUMENT) {
        throw parsing.malformed();
      }
      return root;
    } catch (IOException | IllegalStateException | NumberFormatException e) {
      throw parsing.malformed();
    }
  }

  private Malformed malformed() {
    Matcher position = POSITION.matcher(json.toString());
    return new Malformed(
        "The KubeConfig is not valid JSON"
            + (position.find() ? position.group().replaceFirst("(.*) c", " at $1, c") : "")
            + ". Check the commas, quotes and brackets there, and that the file is whole.");
  }

  private Tree value(int depth) throws IOException, KubeConfigException {
    JsonToken token = json.peek();
    int line = source.line;
    rules.count(1, depth, line);
    return switch (token) {
      case BEGIN_OBJECT -> new Tree.Mapping(line, entries(depth));
      case BEGIN_ARRAY -> new Tree.Sequence(line, items(depth));
      case BOOLEAN -> new Tree.Text(line, String.valueOf(json.nextBoolean()));
      case NULL -> {
        json.nextNull();
        yield new Tree.Text(line, "");
      }
      default -> new Tree.Text(line, json.nextString());
    };
  }

  private Map<String, Tree> entries(int depth) throws IOException, KubeConfigException {
    Map<String, Tree> entries = new LinkedHashMap<>();
    json.beginObject();
    while (json.hasNext()) {
      String key = json.nextName();
      rules.count(1, depth, source.line);
      TreeRules.checkKey(entries, key, source.line);
      entries.put(key, value(depth + 1));
    }
    json.endObject();
    return entries;
  }

  private List<Tree> items(int depth) throws IOException, KubeConfigException {
    List<Tree> items = new ArrayList<>();
    json.beginArray();
    while (json.hasNext()) {
      items.add(value(depth + 1));
    }
    json.endArray();
    return items;
  }

  /** Gson has no accessor for its line. Given one line at a time, it is on the last one given. */
  private static final class LineByLine extends Reader {
    private final String text;
    private int next;
    int line = 1;

    LineByLine(String text) {
      this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      if (next == text.length()) {
        return -1;
      }
      int count = 0;
      while (count < length && next < text.length()) {
        char character = text.charAt(next);
        if (character == '\n') {
          if (count > 0) {
            break;
          }
          line++;
        }
        buffer[offset + count++] = character;
        next++;
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
