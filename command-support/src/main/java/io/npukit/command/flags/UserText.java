package io.npukit.command.flags;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Echoes what a user typed, and guesses what was meant. */
public final class UserText {
  private static final int MAX_SHOWN = 100;

  private static final Pattern CONTENT =
      Pattern.compile("\n|\"users\"|^users:$|[A-Za-z0-9+/=]{200}|eyJ[A-Za-z0-9_-]{15}");

  private UserText() {}

  /**
   * Returns whether a word that should name a file looks like a KubeConfig, plain or in base64, or
   * like a token. Such a word must not be shown at all.
   */
  public static boolean looksLikeContent(String word) {
    return CONTENT.matcher(word).find();
  }

  /** Returns the text in printable ASCII, cut short if long, and quoted unless it is one word. */
  public static String show(String text) {
    StringBuilder shown = new StringBuilder();
    boolean quote = text.isEmpty();
    int next = 0;
    while (next < text.length() && shown.length() < MAX_SHOWN) {
      char c = text.charAt(next++);
      quote |= c <= ' ' || c > '~' || c == '"' || c == '\\';
      shown.append(escape(c));
    }
    if (next < text.length()) {
      shown.append("...");
    }
    return quote ? "\"" + shown + "\"" : shown.toString();
  }

  private static String escape(char c) {
    return switch (c) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      case '"', '\\' -> "\\" + c;
      default ->
          c < ' ' || c > '~'
              ? "\\u" + Integer.toHexString(0x10000 | c).substring(1)
              : String.valueOf(c);
    };
  }

  /** Returns the candidate that differs from the text only by case or by a slip of the hand. */
  static Optional<String> nearest(String text, Collection<String> candidates) {
    int bestDistance = Math.min(3, text.length() / 4) + 1;
    String lower = text.toLowerCase(Locale.ROOT);
    Optional<String> best = Optional.empty();
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - lower.length()) < bestDistance) {
        int distance = distance(lower, candidate.toLowerCase(Locale.ROOT));
        if (distance < bestDistance) {
          bestDistance = distance;
          best = Optional.of(candidate);
        }
      }
    }
    return best;
  }

  /** Edit distance, in which swapping two neighbours counts once. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
