package io.npukit.node.policy;

/** A policy file is refused. The message names the entry, what is wrong, and what to write. */
public final class PolicyException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  PolicyException(String message) {
    super(message);
  }

  PolicyException(String message, Throwable cause) {
    super(message, cause);
  }
}
