package io.npukit.node;

/** A container gets no chips, which fails its pod. The message names the cause and the remedy. */
public final class RefusalException extends Exception {
  /** Creates a refusal whose message the pod's owner will read. */
  public RefusalException(String message) {
    super(message);
  }
}
