package io.npukit.operator.api;

/**
 * Why something does not go on.
 *
 * @param reason one word in UpperCamelCase
 * @param message the cause and the remedy
 */
public record Blocker(String reason, String message) {
  /** Returns this with one more sentence, which may be empty. */
  public Blocker adding(String sentence) {
    return new Blocker(reason, (message + " " + sentence).strip());
  }
}
