package io.npukit.cli.text;

import java.util.regex.Pattern;

/** Blanks what looks like a secret in text that should hold none. Pure. */
public final class Redaction {
  private static final String BLANK = "[removed]";

  private static final Pattern BARE =
      Pattern.compile(
          "-----BEGIN [A-Z ]{1,40}-----[\\s\\S]*?(?:-----END [A-Z ]{1,40}-----|\\z)"
              + "|eyJ[\\w-]{8,}+[\\w.-]*+"
              + "|[A-Za-z0-9+/=]{200,}+"
              + "|(?m:^[A-Za-z0-9+/=]{60,}+$)"
              + "|(?<=://)[^/@\\s]{1,500}+(?=@)");

  private static final Pattern NAMED =
      Pattern.compile(
          "(?i)((?:passw(?:or)?d|secret|token|auth(?:orization)?|[_-]key(?:-data)?|apikey)"
              + "\\\\?[\"']?\\h{0,8}[:=]\\h{0,8}|bearer\\h{1,8})"
              + "(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|(?:(?:bearer|basic)\\h+)?\\S++)");

  private Redaction() {}

  /** Returns the text with {@code [removed]} in the place of each. */
  public static String apply(String text) {
    return NAMED.matcher(BARE.matcher(text).replaceAll(BLANK)).replaceAll("$1" + BLANK);
  }
}
