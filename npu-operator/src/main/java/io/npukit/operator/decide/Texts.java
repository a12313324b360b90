package io.npukit.operator.decide;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.UUID;

/** The short texts of messages and names. */
public final class Texts {
  private static final int NAMED = 5;
  private static final int QUOTED = 1000;

  private Texts() {}

  /** Lists the first few, and says how many more there are. */
  public static String some(List<String> names) {
    String first = String.join(", ", names.subList(0, Math.min(NAMED, names.size())));
    return names.size() > NAMED ? first + " and " + (names.size() - NAMED) + " more" : first;
  }

  /** Returns twelve hexadecimal digits that stand for the parts. */
  public static String digest(Object... parts) {
    String id = UUID.nameUUIDFromBytes(List.of(parts).toString().getBytes(UTF_8)).toString();
    return id.substring(id.lastIndexOf('-') + 1);
  }

  static String pods(List<PodFacts> pods) {
    return some(pods.stream().map(PodFacts::id).toList());
  }

  /** Makes what a node has said one line of bounded length. */
  static String quoted(String text) {
    String line = text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ").strip();
    return line.length() > QUOTED ? line.substring(0, QUOTED) + "..." : line;
  }

  /** Returns a node's word if a condition can have it as its reason. */
  static String reason(String word, String fallback) {
    return word.matches("[A-Z][A-Za-z0-9]{0,63}") ? word : fallback;
  }
}
