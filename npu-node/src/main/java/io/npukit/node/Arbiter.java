package io.npukit.node;

import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Token;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which chips a container gets: the one thing in which the plugin's modes differ. It is
 * asked one question at a time, and may block for up to a minute.
 */
public interface Arbiter {
  /** The kubelet that asks. */
  @FunctionalInterface
  interface Kubelet {
    /** Feeds its records to the node now, and returns its pod resources if they can be read. */
    Optional<List<ListedPod>> look();
  }

  /**
   * Advises the kubelet on its choice of tokens, and reserves nothing.
   *
   * @param mustInclude the tokens that the container inherits; they count towards the size
   * @return {@code size} tokens, or none for no advice
   */
  List<Token> prefer(Kubelet kubelet, Set<Token> offered, Set<Token> mustInclude, int size)
      throws RefusalException;

  /** Records the chips that a container gets for these distinct tokens, and returns them. */
  Allocation allocate(Kubelet kubelet, List<Token> tokens) throws RefusalException;

  /**
   * Goes through its decisions for the token of a fit chip, so that the first pod does not wait for
   * code to load. It changes nothing.
   */
  default void rehearse(Token token) throws RefusalException {}

  /** Returns whether the node's pods will soon be known, and so are worth a short wait. */
  default boolean followsPods() {
    return false;
  }
}
