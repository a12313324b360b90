package io.npukit.operator.host;

import java.util.List;

/**
 * A program that has ended.
 *
 * @param output the end of its standard output, {@link #OUTPUT_LIMIT} bytes at most
 * @param errors the same of its standard error
 */
public record Ran(int status, String output, String errors) {
  /** How much of each stream is kept. */
  public static final int OUTPUT_LIMIT = 1 << 20;

  private static final int LAST_LINES = 4;
  private static final int LAST_CHARACTERS = 500;

  /** Tells whether the status is 0. */
  public boolean succeeded() {
    return status == 0;
  }

  /** Returns both streams without colours and other control characters, but with their lines. */
  public String plainText() {
    return (output + "\n" + errors)
        .replaceAll("\\e(\\[[0-?]*[ -/]*[@-~]|\\(B)", "")
        .replace('\r', '\n')
        .replaceAll("[\\p{Cntrl}&&[^\n]]", " ");
  }

  /** Returns the last that it said, as one short line for a message. */
  public String lastWords() {
    List<String> lines = plainText().lines().map(String::strip).filter(s -> !s.isEmpty()).toList();
    String words =
        String.join(" | ", lines.subList(Math.max(0, lines.size() - LAST_LINES), lines.size()));
    return words.substring(Math.max(0, words.length() - LAST_CHARACTERS));
  }
}
