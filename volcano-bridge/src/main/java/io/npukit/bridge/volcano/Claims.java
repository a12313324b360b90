package io.npukit.bridge.volcano;

import io.npukit.allocator.ChipSet;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.RefusalException;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.PodFacts;
import io.npukit.volcano.DeviceType;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.PodAnnotations;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Checks what one pod's annotation claims against the chips' health and all other pods. Pure.
 *
 * @param others the other pods that want chips
 * @param own the grants that the pod has already
 */
record Claims(NodeSnapshot node, DeviceType type, List<BoundPod> others, Ledger own) {
  private static final String REMEDY =
      " Create the pod again for Volcano to choose anew, and keep that annotation out of its"
          + " template.";

  /** Returns the pod's claim, in order, which is empty if no scheduler has chosen for it. */
  Set<PhysicalId> check(BoundPod pod) throws RefusalException {
    String subject = "The annotation " + type.resource() + " of the pod " + pod.name();
    ChipSet claim;
    try {
      claim =
          type.parse(
              pod.annotations()
                  .getOrDefault(
                      type.resource(),
                      pod.annotations().getOrDefault(type.standard().resource(), "")));
    } catch (FormatException e) {
      throw new RefusalException(subject + " is malformed. " + e.getMessage());
    }
    if (!claim.isEmpty() && !pod.fitsClaimOf(claim.size())) {
      throw new RefusalException(
          "%s names %d chips, and the pod asks for %d.%s"
              .formatted(subject, claim.size(), pod.requested(), REMEDY));
    }
    for (PhysicalId chip : ChipSets.ids(claim.minus(ChipSets.of(own.chips())))) {
      Optional<String> obstacle =
          holder(chip)
              .map(holder -> node.nameOf(chip) + " is in use by " + holder)
              .or(() -> node.whyUnfit(chip))
              .or(() -> betterClaim(pod, chip));
      if (obstacle.isPresent()) {
        throw new RefusalException(subject + " cannot be met: " + obstacle.get() + "." + REMEDY);
      }
    }
    return ChipSets.ids(claim);
  }

  /** Returns whether no other pod has the chip, or is about to ask for it. */
  boolean isUnclaimed(PhysicalId chip) {
    return holder(chip).isEmpty()
        && others.stream().noneMatch(other -> !isServed(other) && names(other, chip));
  }

  private Optional<String> holder(PhysicalId chip) {
    for (Grant grant : node.occupancy().ledger().grants()) {
      if (grant.chips().contains(chip) && !own.grants().contains(grant)) {
        return Optional.of(grant.pod().map(name -> "the pod " + name).orElse("another pod"));
      }
    }
    return others.stream()
        .filter(other -> names(other, chip))
        .filter(
            other -> other.stage() == PodFacts.Stage.STARTED || (other.pinned() && isServed(other)))
        .findFirst()
        .map(other -> "the pod " + other.name());
  }

  /** A claim without the time of a choice was copied or typed, and yields to the scheduler's. */
  private Optional<String> betterClaim(BoundPod pod, PhysicalId chip) {
    return others.stream()
        .filter(
            other -> isChosen(other) && !isChosen(pod) && !isServed(other) && names(other, chip))
        .findFirst()
        .map(
            other ->
                "the scheduler has given " + node.nameOf(chip) + " to the pod " + other.name());
  }

  private static boolean isChosen(BoundPod pod) {
    return PodAnnotations.predicateTime(pod.annotations()).isPresent();
  }

  private boolean isServed(BoundPod pod) {
    return pod.isServed(node.occupancy().ledger());
  }

  private boolean names(BoundPod pod, PhysicalId chip) {
    return pod.named(type).contains(chip.value());
  }
}
