package io.npukit.node.ledger;

import java.util.Map;
import java.util.Set;

/**
 * A pod in the kubelet's pod resources.
 *
 * @param tokens by container, for those that have any; ordinary init containers are never shown
 */
public record ListedPod(PodName name, Map<String, Set<Token>> tokens) {
  /** Copies the map. */
  public ListedPod {
    tokens = Map.copyOf(tokens);
  }
}
