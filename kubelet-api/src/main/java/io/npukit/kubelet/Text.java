package io.npukit.kubelet;

/** Keeps others' text from breaking out of our messages and log lines. */
final class Text {
  private static final int LONGEST = 500;

  private Text() {}

  static String quote(String text) {
    return "\"" + oneLine(text) + "\"";
  }

  /** Replaces control characters with spaces, and cuts long text. */
  static String oneLine(String text) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), LONGEST); i++) {
      char character = text.charAt(i);
      line.append(Character.isISOControl(character) ? ' ' : character);
    }
    return text.length() > LONGEST ? line.append("...").toString() : line.toString();
  }
}
