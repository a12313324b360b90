package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Parses YAML from SnakeYAML's events. So every scalar stays text, no tag constructs anything, and
 * a limit stops the work as soon as it is passed.
 */
final class YamlParsing {
  private static final int LONG_LINE = 16 * 1024;
  private static final int MAX_IN_LONG_LINES = 512 * 1024;
  private static final int MAX_LINES = 200_000;
  private static final int MAX_DOCUMENTS = 8;
  private static final String MERGE = "<<";
  private static final Set<String> NULLS = Set.of("~", "null", "Null", "NULL");
  private static final Set<String> HARMLESS_TAGS =
      Set.of("str", "int", "float", "bool", "null", "merge", "map", "seq");
  private static final String STANDARD_TAG = "tag:yaml.org,2002:";

  private record Anchored(Tree tree, int nodes) {}

  private final TreeRules rules = new TreeRules();
  private final Map<String, Anchored> anchors = new HashMap<>();
  private final Parser events;

  private YamlParsing(StreamReader source) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Input.MAX_BYTES);
    events = new ParserImpl(source, options);
  }

  static Tree parse(String text) throws KubeConfigException {
    checkLines(text);
    StreamReader source = new StreamReader(text);
    try {
      return new YamlParsing(source).onlyDocument();
    } catch (MarkedYAMLException e) {
      throw malformed(text, e.getProblemMark() == null ? source.getMark() : e.getProblemMark());
    } catch (RuntimeException e) {
      // Some bad escapes surface as NumberFormatException and the like.
      throw malformed(text, source.getMark());
    }
  }

  private static KubeConfigException malformed(String text, Mark mark) {
    return invalid(
        "The KubeConfig is not valid YAML at line "
            + (mark.getLine() + 1)
            + ", column "
            + (mark.getColumn() + 1)
            + ". "
            + remedy(text.lines().skip(Math.max(0, mark.getLine() - 1)).limit(2).toList()));
  }

  /** Names the slips of copying from a web page or a chat, which an editor does not show. */
  private static String remedy(List<String> nearby) {
    for (String line : nearby) {
      if (line.startsWith("```")) {
        return "Remove the lines of the Markdown fence.";
      }
      if (line.contains("\u00a0")) {
        return "Replace the no-break spaces there or just above with plain ones.";
      }
      if (line.startsWith("\t")) {
        return "Indent with spaces, not tabs.";
      }
    }
    return "Check the quotes and the indentation there and just above.";
  }

  /** SnakeYAML takes time quadratic in the length of a line. */
  private static void checkLines(String text) throws KubeConfigException {
    int line = 1;
    int start = 0;
    int inLongLines = 0;
    for (int end = 0; end <= text.length(); end++) {
      char character = end == text.length() ? '\n' : text.charAt(end);
      if (character < ' ' && character != '\n' && character != '\r' && character != '\t') {
        throw invalid("The KubeConfig has a control character in line " + line + ". Remove it.");
      }
      if (character != '\n' && (character != '\r' || text.startsWith("\n", end + 1))) {
        continue;
      }
      inLongLines += end - start > LONG_LINE ? end - start : 0;
      if (inLongLines > MAX_IN_LONG_LINES) {
        throw invalid(
            "The KubeConfig has more than 512 KiB in very long lines, by line "
                + line
                + ". Wrap the base64, refer to a file, or use JSON.");
      }
      if (line++ > MAX_LINES) {
        throw invalid("The KubeConfig has more than 200,000 lines. " + TreeRules.TRIM);
      }
      start = end + 1;
    }
  }

  private Tree onlyDocument() throws KubeConfigException {
    Tree root = new Tree.Text(1, "");
    int documents = 0;
    while (!events.checkEvent(Event.ID.StreamEnd)) {
      if (events.getEvent().is(Event.ID.DocumentStart)) {
        // SnakeYAML copies all directives for each document, even an empty one.
        if (++documents > MAX_DOCUMENTS) {
          throw invalid("The KubeConfig has more than 8 YAML documents. Remove the lines of ---.");
        }
        Tree document = value(1);
        if (root.isEmpty()) {
          root = document;
        } else if (!document.isEmpty()) {
          throw invalid(
              "A second YAML document starts at line "
                  + document.line
                  + ", which is ambiguous. Keep one KubeConfig in the file.");
        }
      }
    }
    return root;
  }

  private Tree value(int depth) throws KubeConfigException {
    NodeEvent event = (NodeEvent) events.getEvent();
    int line = event.getStartMark().getLine() + 1;
    if (event instanceof AliasEvent) {
      Anchored target = anchors.get(event.getAnchor());
      if (target == null) {
        throw invalid(
            "The alias at line "
                + line
                + " has no complete anchor before it. If it is text that starts with *, quote it.");
      }
      rules.count(target.nodes(), depth, line);
      return target.tree();
    }
    int before = rules.nodes();
    rules.count(1, depth, line);
    if (event instanceof CollectionStartEvent collection) {
      checkTag(collection.getTag(), line);
    }
    Tree tree;
    if (event instanceof ScalarEvent scalar) {
      tree = new Tree.Text(line, text(scalar, line));
    } else if (event.is(Event.ID.SequenceStart)) {
      tree = new Tree.Sequence(line, items(depth));
    } else {
      tree = new Tree.Mapping(line, entries(depth));
    }
    if (event.getAnchor() != null) {
      anchors.put(event.getAnchor(), new Anchored(tree, rules.nodes() - before));
    }
    return tree;
  }

  private static String text(ScalarEvent scalar, int line) throws KubeConfigException {
    String tag = scalar.getTag();
    if (tag == null) {
      return scalar.isPlain() && NULLS.contains(scalar.getValue()) ? "" : scalar.getValue();
    }
    checkTag(tag, line);
    return tag.equals(STANDARD_TAG + "null") ? "" : scalar.getValue();
  }

  /** Dropping a tag such as !!binary or !vault would change what the value means. */
  private static void checkTag(@Nullable String tag, int line) throws KubeConfigException {
    if (tag != null
        && !(tag.startsWith(STANDARD_TAG)
            && HARMLESS_TAGS.contains(tag.substring(STANDARD_TAG.length())))) {
      throw invalid(
          "The value at line "
              + line
              + " has a YAML tag. Remove the tag, or quote text that starts with !.");
    }
  }

  private List<Tree> items(int depth) throws KubeConfigException {
    List<Tree> items = new ArrayList<>();
    while (!events.checkEvent(Event.ID.SequenceEnd)) {
      items.add(value(depth + 1));
    }
    events.getEvent();
    return items;
  }

  private Map<String, Tree> entries(int depth) throws KubeConfigException {
    Map<String, Tree> entries = new LinkedHashMap<>();
    while (!events.checkEvent(Event.ID.MappingEnd)) {
      Tree key = value(depth + 1);
      if (!(key instanceof Tree.Text name)) {
        throw invalid(
            "The key at line "
                + key.line
                + " is not text. If this is a template, fill in its {{ }} first.");
      }
      TreeRules.checkKey(entries, name.value, key.line);
      entries.put(name.value, value(depth + 1));
    }
    events.getEvent();
    Tree merged = entries.remove(MERGE);
    if (merged != null) {
      for (Tree source : merged instanceof Tree.Sequence list ? list.items : List.of(merged)) {
        if (!(source instanceof Tree.Mapping mapping)) {
          throw invalid("The << at line " + source.line + " merges no mapping. Give it one.");
        }
        mapping.entries.forEach(entries::putIfAbsent);
      }
    }
    return entries;
  }
}
