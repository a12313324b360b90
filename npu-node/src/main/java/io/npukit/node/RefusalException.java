package io.npukit.node;

/** A container gets no chips, which fails its pod. The message names the cause and the remedy. */
public final class RefusalException extends Exception {
  private final boolean illegalPlacement;

  /** Creates a refusal whose message the pod's owner will read. */
  public RefusalException(String message) {
    this(message, false);
  }

  private RefusalException(String message, boolean illegalPlacement) {
    super(message);
    this.illegalPlacement = illegalPlacement;
  }

  static RefusalException ofIllegalPlacement(String message) {
    return new RefusalException(message, true);
  }

  /** Returns whether there were chips enough, but none that can work together. */
  public boolean isOfIllegalPlacement() {
    return illegalPlacement;
  }
}
