package io.npukit.operator.agent.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;

/**
 * A TOML file as it was written. An edit changes as few characters as it can, and counts only if
 * parsing the result shows that one value, and no other, has changed.
 *
 * @param path on the host
 * @param text with its byte order mark and line ends
 */
record TomlText(String path, String text, Table root) {
  private static final String MARK = "\uFEFF";
  private static final Pattern SINGLE_VALUE =
      Pattern.compile("=[ \\t]*(\"[^\"\\n]*\"|'[^'\\n]*'|\\w+|\\[)");
  private static final Pattern HEADER =
      Pattern.compile("(?m)^\uFEFF?([ \\t]*)(\\[[^\\[\\r\\n][^\\r\\n]*)$");

  static TomlText parse(String path, String text) throws Obstacle {
    TomlParseResult parsed = parsed(text);
    if (parsed.hasErrors()) {
      throw new Obstacle(
          "ConfigUnreadable",
          "%s is not valid TOML at line %d. Correct it."
              .formatted(path, parsed.errors().get(0).position().line()));
    }
    return new TomlText(path, text, Table.of(parsed));
  }

  /** Sets a single value, a new table, or a list that has one more item at its start. */
  TomlText set(List<String> keys, Object value) throws Obstacle {
    Table intended = root.with(keys, value);
    if (intended.equals(root)) {
      return this;
    }
    List<String> spelled = root.spelling(keys);
    for (String candidate :
        root.at(keys).isPresent() ? replacements(spelled, value) : additions(spelled, value)) {
      TomlParseResult parsed = parsed(candidate);
      if (!parsed.hasErrors() && Table.of(parsed).equals(intended)) {
        return new TomlText(path, candidate, intended);
      }
    }
    throw new Obstacle(
        "CannotEdit",
        "%s is written in a way that leaves no safe place for %s. Set it by hand, or give its tables [headers]."
            .formatted(path, dotted(spelled)));
  }

  private List<String> replacements(List<String> keys, Object value) {
    TomlPosition key = parsed(text).inputPositionOf(keys);
    int start = 0;
    for (int line = 1; key != null && line < key.line(); line++) {
      start = text.indexOf('\n', start) + 1;
    }
    int end = text.indexOf('\n', start);
    Matcher old = SINGLE_VALUE.matcher(text).region(start, end < 0 ? text.length() : end);
    String written =
        value instanceof List<?> items ? "[" + literal(items.get(0)) + ", " : literal(value);
    return old.results()
        .map(it -> text.substring(0, it.start(1)) + written + text.substring(it.end(1)))
        .toList();
  }

  private List<String> additions(List<String> keys, Object value) {
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    List<String> parent = keys.subList(0, keys.size() - 1);
    String last = keys.get(keys.size() - 1);
    List<String> candidates = new ArrayList<>();
    if (!(value instanceof Table)) {
      Table opened = Table.EMPTY.with(parent, Table.EMPTY);
      for (MatchResult header : HEADER.matcher(text).results().toList()) {
        TomlParseResult alone = Toml.parse(header.group(2));
        if (!alone.hasErrors() && Table.of(alone).equals(opened)) {
          String line = newline + header.group(1) + "  " + assignment(last, value);
          candidates.add(text.substring(0, header.end()) + line + text.substring(header.end()));
        }
      }
    }
    String block =
        value instanceof Table table
            ? block(keys, table)
            : block(parent, Table.EMPTY.with(List.of(last), value));
    candidates.add(
        text
            + (text.isEmpty() || text.endsWith("\n") ? "" : newline)
            + block.replace("\n", newline));
    return candidates;
  }

  private static String block(List<String> keys, Table table) {
    StringBuilder own = new StringBuilder("\n[" + dotted(keys) + "]\n");
    StringBuilder nested = new StringBuilder();
    table
        .entries()
        .forEach(
            (key, value) -> {
              if (value instanceof Table child) {
                nested.append(block(Stream.concat(keys.stream(), Stream.of(key)).toList(), child));
              } else {
                own.append("  ").append(assignment(key, value)).append('\n');
              }
            });
    return own.append(nested).toString();
  }

  private static String assignment(String key, Object value) {
    return dotted(List.of(key)) + " = " + literal(value);
  }

  private static String dotted(List<String> keys) {
    return keys.stream()
        .map(key -> key.matches("[\\w-]+") ? key : literal(key))
        .collect(Collectors.joining("."));
  }

  static String literal(Object value) {
    if (value instanceof String text) {
      return "\"" + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"";
    } else if (value instanceof List<?> items) {
      return items.stream().map(TomlText::literal).collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof Table table) {
      return table.entries().entrySet().stream()
          .map(entry -> assignment(entry.getKey(), entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value.toString();
  }

  private static TomlParseResult parsed(String text) {
    return Toml.parse(text.startsWith(MARK) ? text.substring(1) : text);
  }
}
