package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Asks every source whether something is still in use. Nothing is reset or destroyed unless all of
 * them can be read and say no.
 */
public final class Idleness {
  private final Evidence evidence;
  private final Occupancy occupancy;
  private final Set<Grant> recent;

  Idleness(Evidence evidence, Occupancy occupancy, Set<Grant> recent) {
    this.evidence = evidence;
    this.occupancy = occupancy;
    this.recent = recent;
  }

  /** Returns when the kubelet was last asked with success; empty if it has failed since. */
  public Optional<Instant> askedAt() {
    return evidence.reach().listedAt();
  }

  /** Returns why the chip cannot be taken for idle. */
  public Optional<String> objection(PhysicalId chip) {
    for (Claim claim : occupancy.ledger().claims()) {
      if (claim.chips().contains(chip)) {
        return Optional.of("the claim " + claim.name() + " has it");
      }
    }
    Aliases aliases = occupancy.aliases();
    for (PodFacts pod : livePods()) {
      if (pod.named().contains(chip) || occupancy.ledger().of(pod.uid()).chips().contains(chip)) {
        return Optional.of("the pod " + pod.name() + " has it");
      }
      if (pod.named().isEmpty() && occupancy.ledger().of(pod.uid()).isEmpty()) {
        return Optional.of("the pod " + pod.name() + " may have it, or be about to");
      }
    }
    if (aliases.chipsOf(evidence.listedTokens()).contains(chip)) {
      return Optional.of("the kubelet lists it in a pod");
    }
    if (recent.stream().anyMatch(grant -> grant.pairs().containsValue(chip))) {
      return Optional.of("it was given to a pod a moment ago");
    }
    for (Holding entry : standingEntries()) {
      if (entry.chips().orElseGet(() -> aliases.chipsOf(entry.tokens())).contains(chip)) {
        return Optional.of("the kubelet's checkpoint still gives it to a pod");
      }
    }
    return occupancy.held().contains(chip) ? Optional.of("a pod has it") : unreadable();
  }

  /** Returns why the pod cannot be taken for gone. */
  public Optional<String> objection(String podUid, PodName name) {
    if (occupancy.pods().isEmpty()) {
      return Optional.of("the API server has not shown the pods yet");
    }
    if (isLive(podUid) || !occupancy.ledger().of(podUid).isEmpty()) {
      return Optional.of("the pod " + name + " has it");
    }
    // The kubelet lists names, and a later pod of this name holds nothing of this one's.
    boolean succeeded = livePods().stream().anyMatch(pod -> pod.name().equals(name));
    boolean listed =
        evidence.listing().orElse(List.of()).stream()
            .filter(pod -> pod.name().equals(name))
            .flatMap(pod -> pod.tokens().values().stream())
            .anyMatch(
                tokens ->
                    !succeeded
                        || Collections.disjoint(tokens, occupancy.ledger().pairs().keySet()));
    return listed ? Optional.of("the kubelet lists it in a pod") : unreadable();
  }

  private Optional<String> unreadable() {
    if (askedAt().isEmpty()) {
      return Optional.of(
          "the kubelet has not listed its pods; if that lasts, mount /var/lib/kubelet/pod-resources");
    }
    return evidence.reach().checkpointFails()
        ? Optional.of("the kubelet's checkpoint cannot be read")
        : Optional.empty();
  }

  /** An entry outlasts its pod, so the API server's word on the pod outranks it. */
  private List<Holding> standingEntries() {
    return evidence.checkpoint().orElse(List.of()).stream()
        .filter(entry -> occupancy.pods().isEmpty() || isLive(entry.owner().podUid()))
        .toList();
  }

  private boolean isLive(String podUid) {
    return evidence.pod(podUid).filter(PodFacts::isLive).isPresent();
  }

  private List<PodFacts> livePods() {
    return occupancy.pods().orElse(List.of()).stream().filter(PodFacts::isLive).toList();
  }
}
