package io.npukit.command.logging;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The vendor's line layout, built by hand because the JDK's formatters are slow to load. */
final class LineFormat {
  static final int MAX_MESSAGE = 1024;
  private static final int MAX_CAUSES = 10;

  private LineFormat() {}

  /** Returns exactly one line, with its newline, whatever the message holds. */
  static String line(
      Severity severity,
      LocalDateTime time,
      long thread,
      String source,
      String message,
      @Nullable Throwable thrown) {
    StringBuilder line = new StringBuilder(160);
    padded(line, severity.tag, 11);
    digits(line, time.getYear(), 4).append('/');
    digits(line, time.getMonthValue(), 2).append('/');
    digits(line, time.getDayOfMonth(), 2).append(' ');
    digits(line, time.getHour(), 2).append(':');
    digits(line, time.getMinute(), 2).append(':');
    digits(line, time.getSecond(), 2).append('.');
    digits(line, time.getNano() / 1000, 6).append(' ');
    padded(line, Long.toString(thread), 8);
    line.append(source).append("    ");

    List<String> parts = parts(message, thrown);
    int share = share(parts);
    for (String part : parts) {
      appendHarmless(line, part, share);
    }
    return line.append('\n').toString();
  }

  static StringBuilder digits(StringBuilder text, int value, int width) {
    String plain = Integer.toString(value);
    return text.append("0".repeat(Math.max(0, width - plain.length()))).append(plain);
  }

  private static void padded(StringBuilder line, String text, int width) {
    line.append(text).append(" ".repeat(Math.max(1, width - text.length())));
  }

  /** The message, each cause, and where the last of them was thrown. */
  private static List<String> parts(String message, @Nullable Throwable thrown) {
    List<String> parts = new ArrayList<>();
    parts.add(message);
    Throwable last = null;
    for (Throwable cause = thrown;
        cause != null && parts.size() <= MAX_CAUSES;
        cause = cause.getCause()) {
      parts.add((last == null ? ": " : "; caused by ") + cause);
      last = cause;
    }
    if (last != null && last.getStackTrace().length > 0) {
      parts.add(" at " + last.getStackTrace()[0]);
    }
    return parts;
  }

  /** The most that any one part may take, so that a long message cannot push out its causes. */
  private static int share(List<String> parts) {
    for (int share = MAX_MESSAGE; ; share--) {
      int total = 0;
      for (String part : parts) {
        total += Math.min(part.length(), share);
      }
      if (total <= MAX_MESSAGE) {
        return share;
      }
    }
  }

  private static void appendHarmless(StringBuilder line, String text, int limit) {
    int end = Math.min(text.length(), limit);
    if (end > 0 && Character.isHighSurrogate(text.charAt(end - 1))) {
      end--;
    }
    for (int i = 0; i < end; i++) {
      char c = text.charAt(i);
      boolean control =
          switch (Character.getType(c)) {
            case Character.CONTROL,
                Character.FORMAT,
                Character.LINE_SEPARATOR,
                Character.PARAGRAPH_SEPARATOR ->
                true;
            default -> false;
          };
      line.append(control ? ' ' : c);
    }
  }
}
