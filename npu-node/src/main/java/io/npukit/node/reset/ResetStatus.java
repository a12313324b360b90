package io.npukit.node.reset;

/**
 * Where one chip stands with resets.
 *
 * @param text what happens next, or what it waits for
 */
public record ResetStatus(Stage stage, String text) {
  /** The cases. */
  public enum Stage {
    /** It needs a reset, which cannot begin yet. */
    WAITING,
    /** Its group is withdrawn for a reset, whether or not it is the faulty one. */
    RUNNING,
    /** Resets have not helped, and no more are made. */
    GIVEN_UP
  }
}
