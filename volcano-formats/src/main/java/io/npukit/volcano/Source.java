package io.npukit.volcano;

/**
 * A kind of text that we read, as its errors describe it.
 *
 * @param name what an administrator calls the text
 * @param limit the most characters that it may have
 * @param remedy a sentence that says how to repair it
 */
record Source(String name, int limit, String remedy) {
  /** Kubernetes allows this much for all the annotations of one object. */
  static final int ANNOTATION_LIMIT = 256 * 1024;

  /** Kubernetes allows this much for all the data of one ConfigMap. */
  static final int CONFIG_MAP_LIMIT = 1024 * 1024;

  static final String RESTART_PLUGIN = "Restart the node's device plugin, which writes it anew.";

  private static final int MAX_QUOTED = 40;

  /** Returns a piece of input in quotes, cut short and with only printable ASCII left. */
  static String quote(String input) {
    String shown = input.length() > MAX_QUOTED ? input.substring(0, MAX_QUOTED) + "..." : input;
    return '"' + shown.replaceAll("[^ -~]", "?") + '"';
  }

  FormatException refuse(String cause) {
    return new FormatException("Cannot read %s: %s. %s".formatted(name, cause, remedy));
  }

  void checkSize(String text) throws FormatException {
    if (text.length() > limit) {
      throw refuse("it has %s characters, and the limit is %s".formatted(text.length(), limit));
    }
  }
}
