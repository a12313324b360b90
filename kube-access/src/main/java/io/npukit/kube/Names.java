package io.npukit.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** Makes text fit the API server's rules, and our log lines. */
final class Names {
  private static final int QUOTED_BYTES = 1000;

  private Names() {}

  static boolean isNamespace(String text) {
    return text.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  }

  /** Returns lower-case letters and digits with single dashes between them; never nothing. */
  static String slug(String text, int length) {
    String dashed = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String slug = clip(dashed, length).replaceAll("^-|-$", "");
    return slug.isEmpty() ? "unnamed" : slug;
  }

  /** Cuts text between characters, to at most so many bytes of UTF-8. */
  static String clip(String text, int bytes) {
    byte[] encoded = text.getBytes(UTF_8);
    int end = Math.min(bytes, encoded.length);
    while (end < encoded.length && (encoded[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(encoded, 0, end, UTF_8);
  }

  /** Returns one line of bounded length. */
  static String printable(String text) {
    return clip(text, QUOTED_BYTES).replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]+", " ");
  }
}
