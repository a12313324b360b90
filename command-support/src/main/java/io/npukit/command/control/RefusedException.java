package io.npukit.command.control;

import java.io.IOException;

/** The other side is there, and asking again will not help. The message names cause and remedy. */
public final class RefusedException extends IOException {
  /** Creates a refusal with a message for the admin. */
  public RefusedException(String message) {
    super(message);
  }

  RefusedException(String message, Throwable cause) {
    super(message, cause);
  }
}
