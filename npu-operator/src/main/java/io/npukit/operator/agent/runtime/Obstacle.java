package io.npukit.operator.agent.runtime;

import java.io.IOException;

/** Why the runtime is not as wanted, in the words of a report. */
final class Obstacle extends IOException {
  private final String reason;

  /**
   * The message gives cause and remedy, and never quotes the configuration, which has passwords.
   */
  Obstacle(String reason, String message) {
    super(message);
    this.reason = reason;
  }

  String reason() {
    return reason;
  }
}
