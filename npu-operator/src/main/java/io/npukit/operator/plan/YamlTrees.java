package io.npukit.operator.plan;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Turns one file's YAML into the JSON that kubectl would send. SnakeYAML's own types differ from
 * kubectl's: to it 22:30 is a number, 2030-01-01 is a time, and y is text.
 */
final class YamlTrees {
  static final int MAX_VALUES = 500_000;
  private static final int MAX_DEPTH = 64;
  private static final Pattern TRUE = Pattern.compile("[yY]|[yY]es|YES|[tT]rue|TRUE|[oO]n|ON");
  private static final Pattern FALSE = Pattern.compile("[nN]|[nN]o|NO|[fF]alse|FALSE|[oO]ff|OFF");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?([.][0-9]++|[0-9]++([.][0-9]*+)?)([eE][-+]?[0-9]{1,3})?");
  private static final Pattern OTHER_BASE =
      Pattern.compile("[-+]?0([0-7]{1,20}|[xX]\\p{XDigit}{1,15})");
  private static final int LONGEST_NUMBER = 300;

  private int values;

  JsonElement of(Node document) throws BadInputException {
    return tree(document, 0);
  }

  private JsonElement tree(Node node, int depth) throws BadInputException {
    if (++values > MAX_VALUES || depth > MAX_DEPTH) {
      throw at(node, "takes the file past 500,000 values or 64 levels. Use fewer aliases.");
    } else if (node instanceof MappingNode mapping) {
      return object(mapping, depth);
    } else if (node instanceof SequenceNode sequence) {
      JsonArray array = new JsonArray();
      for (Node item : sequence.getValue()) {
        array.add(tree(item, depth + 1));
      }
      return array;
    }
    return scalar((ScalarNode) node);
  }

  private JsonObject object(MappingNode mapping, int depth) throws BadInputException {
    JsonObject object = new JsonObject();
    List<JsonElement> merged = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      JsonElement value = tree(entry.getValueNode(), depth + 1);
      if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged.addAll(value instanceof JsonArray array ? array.asList() : List.of(value));
      } else if (!(tree(entry.getKeyNode(), depth + 1) instanceof JsonPrimitive key)) {
        throw at(
            entry.getKeyNode(), "has a key that is not text. Quote a value that starts with {.");
      } else if (object.asMap().put(key.getAsString(), value) != null) {
        throw at(
            entry.getKeyNode(), "repeats a key. Remove one, or put --- between two resources.");
      }
    }
    for (JsonElement other : merged) {
      if (!(other instanceof JsonObject fields)) {
        throw at(mapping, "starts a map whose << is not a map. Give it one.");
      }
      fields.asMap().forEach(object.asMap()::putIfAbsent);
    }
    return object;
  }

  private static JsonElement scalar(ScalarNode node) {
    String text = node.getValue();
    if (node.getTag().equals(Tag.NULL)) {
      return JsonNull.INSTANCE;
    } else if (!node.isPlain() || text.length() > LONGEST_NUMBER || isTaggedAsText(node)) {
      return new JsonPrimitive(text);
    } else if (TRUE.matcher(text).matches() || FALSE.matcher(text).matches()) {
      return new JsonPrimitive(TRUE.matcher(text).matches());
    }
    String digits = text.startsWith("_") ? text : text.replace("_", "");
    if (OTHER_BASE.matcher(digits).matches()) {
      return new JsonPrimitive(Long.decode(digits));
    }
    return DECIMAL.matcher(digits).matches() && Double.isFinite(Double.parseDouble(digits))
        ? new JsonPrimitive(new BigDecimal(digits))
        : new JsonPrimitive(text);
  }

  /** The tag of {@code !!str 910} was written, and that of {@code y} is only SnakeYAML's guess. */
  private static boolean isTaggedAsText(ScalarNode node) {
    int length = node.getEndMark().getIndex() - node.getStartMark().getIndex();
    return node.getTag().equals(Tag.STR) && length > node.getValue().length();
  }

  private static BadInputException at(Node node, String problem) {
    return new BadInputException("Line " + (node.getStartMark().getLine() + 1) + " " + problem);
  }
}
