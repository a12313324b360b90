package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.ledger.Token;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the kubelet's and the API server's words do to the state. Pure. */
final class PodTransitions {
  private PodTransitions() {}

  static NodeState step(NodeState state, Input.FromPods input, Instant now) {
    Tenancy tenancy = state.tenancy();
    if (input instanceof Input.Checkpointed checkpoint) {
      return state.with(
          checkpoint
              .entries()
              .map(it -> tenancy.withCheckpoint(it, now))
              .orElseGet(tenancy::withoutCheckpoint),
          state.occupancy().pods());
    }
    if (input instanceof Input.Listed listing) {
      return state.with(
          listing.pods().map(it -> tenancy.withListing(it, now)).orElseGet(tenancy::withoutListing),
          state.occupancy().pods());
    }
    if (input instanceof Input.PodsSeen seen) {
      return state.with(tenancy.withPods(seen.pods(), now), Optional.of(seen.pods()));
    }
    if (input instanceof Input.Offered offer) {
      Set<PhysicalId> chips = state.occupancy().aliases().chipsOf(offer.tokens());
      // That one part of a chip is free says nothing of the others.
      boolean whole = offer.tokens().stream().allMatch(it -> it.kind() == Token.Kind.CHIP);
      NodeState next = state.with(state.resets().yieldingTo(chips, now));
      return whole ? passOver(next, chips) : next;
    }
    if (input instanceof Input.Claimed claim) {
      return claimed(state, claim.grant(), now);
    }
    if (input instanceof Input.Revoked revocation) {
      return state.with(tenancy.revoked(revocation.grant(), revocation.earlier()));
    }
    return stepOfClaims(state, input, now);
  }

  private static NodeState stepOfClaims(NodeState state, Input.FromPods input, Instant now) {
    Tenancy tenancy = state.tenancy();
    if (input instanceof Input.ClaimsListed listing) {
      return state.with(tenancy.withListedClaims(listing.claims(), now));
    }
    if (input instanceof Input.ClaimsCheckpointed checkpoint) {
      return state.with(tenancy.withCheckpointedClaims(checkpoint.claims(), now));
    }
    if (input instanceof Input.ClaimAsked asked) {
      return state.with(tenancy.asked(asked.claim()));
    }
    if (input instanceof Input.ClaimPrepared prepared) {
      Claim claim = prepared.claim();
      // The kubelet asks for a refused claim again and again, which must not keep a reset away.
      return ClaimRules.objection(state, claim, now).isPresent()
          ? state
          : state.with(state.resets().yieldingTo(claim.chips(), now)).with(tenancy.prepared(claim));
    }
    if (input instanceof Input.ClaimRevoked revoked) {
      return state.with(
          tenancy.prepared(new Claim(revoked.claim().name(), revoked.claim().uid(), List.of())));
    }
    if (input instanceof Input.ClaimUnprepared ended) {
      return state.with(tenancy.unprepared(ended.claim(), now));
    }
    throw new IllegalArgumentException("No transition for " + input);
  }

  private static NodeState claimed(NodeState state, Grant grant, Instant now) {
    NodeState next = state.with(state.resets().yieldingTo(grant.chips(), now));
    if (Claims.objection(next, grant, now).isEmpty()) {
      return next.with(next.tenancy().granted(grant, now));
    }
    return grant.isOfWholeChips() ? passOver(next, grant.chips()) : next;
  }

  /** Marks them all; the step's end then clears those that are fit for new work. */
  private static NodeState passOver(NodeState state, Set<PhysicalId> ids) {
    NodeState next = state;
    for (PhysicalId id : ids) {
      next = next.withChip(id, chip -> chip.withPassedOver(true));
    }
    return next;
  }
}
