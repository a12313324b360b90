package io.npukit.cli.doctor;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a line as a shell would, without expanding anything. A line break counts as a space, and
 * so does the punctuation of a YAML list, since manifests write commands that way. Pure.
 */
final class ShellWords {
  /** Stands for an operator or a redirection. No argument of a process can equal it. */
  static final String END = "\0";

  private ShellWords() {}

  /** Throws {@link IllegalArgumentException} if a quote is not closed. */
  static List<String> of(String text) {
    String line = text.replace("\uFEFF", "").replaceAll("\\\\\\r?\\n", " ");
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    boolean quoted = false;
    char quote = 0;
    for (int at = 0; at < line.length(); at++) {
      char next = line.charAt(at);
      if (next == '\\' && quote != '\'' && at + 1 < line.length()) {
        word.append(line.charAt(++at));
      } else if (quote != 0 && next != quote) {
        word.append(next);
      } else if (next == '"' || next == '\'') {
        quote = quote == 0 ? next : 0;
        quoted = true;
      } else if (";&|<>".indexOf(next) >= 0) {
        if (next == '>' && word.toString().matches("[0-9]")) {
          word.setLength(0);
        }
        flush(word, quoted, words);
        quoted = false;
        words.add(END);
      } else if (Character.isWhitespace(next)
          || (next == '[' && word.isEmpty())
          || (quoted && (next == ',' || next == ']'))) {
        flush(word, quoted, words);
        quoted = false;
      } else {
        word.append(next);
      }
    }
    if (quote != 0) {
      throw new IllegalArgumentException("A quote in the plugin's command line is not closed.");
    }
    flush(word, quoted, words);
    words.removeIf("]"::equals);
    return words;
  }

  /** Returns a path as one word of a command that an admin may paste. */
  static String quote(Path path) {
    String text = path.toAbsolutePath().toString();
    return text.matches("[\\w./-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  private static void flush(StringBuilder word, boolean quoted, List<String> words) {
    if (quoted || !word.isEmpty()) {
      words.add(word.toString());
    }
    word.setLength(0);
  }
}
