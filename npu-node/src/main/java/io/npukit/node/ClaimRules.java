package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import java.time.Instant;
import java.util.Optional;

/** The last check of a ResourceClaim, made in one step with its recording. Pure. */
final class ClaimRules {
  private ClaimRules() {}

  /** Returns why the claim must not get its devices. A reset that has not begun yields to it. */
  static Optional<String> objection(NodeState before, Claim claim, Instant now) {
    NodeState state =
        before.with(before.tenancy().at(now)).with(before.resets().yieldingTo(claim.chips(), now));
    Optional<Claim> known = state.occupancy().ledger().find(claim).filter(Claim::isPrepared);
    if (known.isPresent()) {
      // It keeps what it has, whatever has become of that.
      return known.get().tokens().equals(claim.tokens())
              && known.get().held().containsAll(claim.held())
          ? Optional.empty()
          : Optional.of(
              "it is still prepared with other devices. Delete its pods to release those");
    }
    if (!state.settings().has(NodeSettings.Option.DRA)) {
      return Optional.of(
          "the plugin on this node runs without -dra. Delete the pod, to have it scheduled anew");
    }
    NodeSnapshot node = state.snapshot(now);
    for (Claim.Use use : claim.uses()) {
      Token token = use.token();
      Optional<String> objection = whyAbsent(node, token);
      if (!use.adminAccess()) {
        objection =
            objection
                .or(() -> whyTaken(node, token))
                .or(() -> whyUnfit(node, token))
                .or(() -> secondDevice(claim, use));
      }
      if (objection.isPresent()) {
        return objection;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> whyAbsent(NodeSnapshot node, Token token) {
    PhysicalId id = token.namesake();
    Optional<ChipStatus> chip =
        node.chip(id).filter(it -> it.availability() != Availability.UNLISTED);
    if (chip.isEmpty()) {
      return node.whyUnfit(id);
    }
    return token
        .vnpu()
        .filter(vnpu -> node.staticVnpus(chip.get()).stream().noneMatch(it -> it.id().equals(vnpu)))
        .map(
            vnpu ->
                "%s no longer has the vNPU %d. Make it again with npu-smi, or delete the pod"
                    .formatted(node.nameOf(id), vnpu.value()));
  }

  private static Optional<String> whyTaken(NodeSnapshot node, Token token) {
    String chip = node.nameOf(token.namesake());
    Occupancy occupancy = node.occupancy();
    if (occupancy.granted().contains(token.namesake())) {
      return Optional.of(chip + " is held by a pod of the device plugin API, until that ends");
    }
    Optional<PodName> hider = occupancy.hider();
    if (hider.isPresent()) {
      return Optional.of(
          chip
              + " may be held by the pod "
              + hider.get()
              + ", whose chips are unknown, until that ends");
    }
    return occupancy.ledger().claims().stream()
        .filter(other -> other.overlaps(token))
        .findFirst()
        .map(other -> chip + " is held by the claim " + other.name() + ", until its pods end");
  }

  private static Optional<String> whyUnfit(NodeSnapshot node, Token token) {
    return token.isPart() ? node.whyUnfit(token.namesake()) : node.whyUnfitWhole(token.namesake());
  }

  /** A container gets all the devices of a request. */
  private static Optional<String> secondDevice(Claim claim, Claim.Use use) {
    boolean crowded =
        use.token().isPart()
            && claim.uses().stream()
                .anyMatch(other -> !other.equals(use) && other.requests().equals(use.requests()));
    return crowded
        ? Optional.of(
            "a container can have only one vNPU, and nothing beside it. Ask for one of a larger template")
        : Optional.empty();
  }
}
