package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Who holds the node's chips at one moment.
 *
 * @param held the chips that some source shows in a container
 * @param pods the pods that ask for chips; empty until the API server has listed them
 * @param unexplained whether the kubelet shows tokens in use whose chips only a pod can tell
 */
public record Occupancy(
    Ledger ledger,
    Aliases aliases,
    Set<PhysicalId> held,
    Optional<List<PodFacts>> pods,
    boolean unexplained) {

  /** Copies the collections. */
  public Occupancy {
    held = Set.copyOf(held);
    pods = pods.map(List::copyOf);
  }
}
