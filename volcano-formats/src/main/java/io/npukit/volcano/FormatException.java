package io.npukit.volcano;

/**
 * Text does not have the format that it should. The message names the cause and the remedy. It
 * quotes only short, printable pieces of the input, so it is safe in a log or an Event.
 */
public final class FormatException extends Exception {
  FormatException(String message) {
    super(message);
  }
}
