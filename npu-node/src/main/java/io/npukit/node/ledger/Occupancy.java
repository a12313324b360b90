package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Who holds the node's chips at one moment.
 *
 * @param granted the chips that some source shows in a container of the device plugin API
 * @param pods the pods that ask for chips; empty until the API server has listed them
 * @param unexplained whether the kubelet shows tokens in use whose chips only a pod can tell
 */
public record Occupancy(
    Ledger ledger,
    Aliases aliases,
    Set<PhysicalId> granted,
    Optional<List<PodFacts>> pods,
    boolean unexplained) {

  /** Copies the collections. */
  public Occupancy {
    granted = Set.copyOf(granted);
    pods = pods.map(List::copyOf);
  }

  /** Returns the chips that are granted or claimed. */
  public Set<PhysicalId> held() {
    if (ledger.claims().isEmpty()) {
      return granted;
    }
    Set<PhysicalId> chips = ledger.claimed();
    chips.addAll(granted);
    return chips;
  }

  /** Returns whether a pod runs on chips that no source names. Any chip may be one of them. */
  public boolean hidesChips() {
    return hider().isPresent();
  }

  /** Returns the first such pod. */
  public Optional<PodName> hider() {
    return pods.orElse(List.of()).stream()
        .filter(
            pod ->
                pod.stage() == PodFacts.Stage.STARTED
                    && pod.requested() > 0
                    && pod.named().isEmpty()
                    && ledger.of(pod.uid()).isEmpty())
        .map(PodFacts::name)
        .findFirst();
  }
}
