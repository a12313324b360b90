package io.npukit.cli.place;

/**
 * The input makes no sense, as opposed to a request that does not fit. The message is for users.
 */
final class BadQuestionException extends Exception {
  private static final int LONGEST_QUOTE = 40;

  BadQuestionException(String message) {
    super(message);
  }

  BadQuestionException(String message, Throwable cause) {
    super(message, cause);
  }

  static String quote(String text) {
    return "'"
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + "'";
  }
}
