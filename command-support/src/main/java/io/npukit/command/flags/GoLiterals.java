package io.npukit.command.flags;

import java.util.Optional;
import java.util.OptionalLong;

/** Booleans and integers as Go's flag package reads them. */
final class GoLiterals {
  private GoLiterals() {}

  static Optional<Boolean> bool(String text) {
    return switch (text) {
      case "1", "t", "T", "true", "TRUE", "True" -> Optional.of(true);
      case "0", "f", "F", "false", "FALSE", "False" -> Optional.of(false);
      default -> Optional.empty();
    };
  }

  /** Reads a 64-bit integer with an optional sign, base prefix and underscores between digits. */
  static OptionalLong integer(String text) {
    boolean negative = text.startsWith("-");
    String digits = negative || text.startsWith("+") ? text.substring(1) : text;
    int radix = 10;
    boolean underscoreAllowed = false;
    if (digits.length() > 1 && digits.charAt(0) == '0') {
      int prefix = "bBoOxX".indexOf(digits.charAt(1));
      radix = prefix < 0 ? 8 : new int[] {2, 8, 16}[prefix / 2];
      digits = digits.substring(prefix < 0 ? 1 : 2);
      underscoreAllowed = true;
    }
    StringBuilder plain = new StringBuilder(negative ? "-" : "");
    for (int i = 0; i < digits.length(); i++) {
      char c = digits.charAt(i);
      if (c == '_' && underscoreAllowed && i < digits.length() - 1) {
        underscoreAllowed = false;
      } else if (c < 128 && Character.digit(c, radix) >= 0) {
        plain.append(c);
        underscoreAllowed = true;
      } else {
        return OptionalLong.empty();
      }
    }
    try {
      return OptionalLong.of(Long.parseLong(plain.toString(), radix));
    } catch (NumberFormatException emptyOrTooLarge) {
      return OptionalLong.empty();
    }
  }

  /** As {@link #integer}, but with no sign. */
  static OptionalLong unsigned(String text) {
    return text.startsWith("-") || text.startsWith("+") ? OptionalLong.empty() : integer(text);
  }
}
