package io.npukit.dcmi;

import java.nio.charset.StandardCharsets;

/** Makes foreign text safe for log lines and labels. */
final class Text {
  private Text() {}

  /** Reads a C string, which may lack its terminator. Only printable ASCII survives. */
  static String fromDriver(byte[] bytes) {
    byte[] printable = new byte[bytes.length];
    int length = 0;
    for (; length < bytes.length && bytes[length] != 0; length++) {
      printable[length] = bytes[length] >= ' ' && bytes[length] <= '~' ? bytes[length] : (byte) '?';
    }
    return new String(printable, 0, length, StandardCharsets.US_ASCII).strip();
  }

  static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}+", " ").strip();
  }

  /** Returns the text as one word of a shell command that someone may paste. */
  static String shellWord(Object text) {
    String word = text.toString();
    return word.matches("[\\w/.+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
