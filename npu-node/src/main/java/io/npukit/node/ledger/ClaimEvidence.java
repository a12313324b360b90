package io.npukit.node.ledger;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the kubelet's records last showed of claims.
 *
 * @param endedAt when claims were unprepared; the records show each for a moment longer
 */
record ClaimEvidence(
    List<Claim> checkpoint, List<ListedClaim> listing, Map<ClaimName, Instant> endedAt) {
  static final ClaimEvidence NONE = new ClaimEvidence(List.of(), List.of(), Map.of());

  /** Far longer than a reading may take, so none that began before a claim's end revives it. */
  private static final Duration ECHO = Duration.ofMinutes(1);

  ClaimEvidence withCheckpoint(List<Claim> claims) {
    return new ClaimEvidence(List.copyOf(claims), listing, endedAt);
  }

  ClaimEvidence withListing(List<ListedClaim> claims) {
    return new ClaimEvidence(checkpoint, List.copyOf(claims), endedAt);
  }

  ClaimEvidence withEnd(ClaimName name, Instant now) {
    Map<ClaimName, Instant> ends = new HashMap<>(endedAt);
    ends.keySet().removeIf(other -> !isEcho(other, now));
    ends.put(name, now);
    return new ClaimEvidence(checkpoint, listing, Map.copyOf(ends));
  }

  /** Adds to the ledger what a fresh reading shows and it lacks. A reading never ends a claim. */
  Ledger restore(Ledger ledger, List<Claim> shown, Instant now) {
    Ledger next = ledger;
    for (Claim claim : shown) {
      next = isEcho(claim.name(), now) ? next : next.completedBy(claim);
    }
    return next;
  }

  boolean shows(Claim claim) {
    return checkpoint.stream().anyMatch(claim::isSameAs)
        || listing.stream().map(ListedClaim::claim).anyMatch(claim::isSameAs);
  }

  private boolean isEcho(ClaimName name, Instant now) {
    Instant end = endedAt.get(name);
    return end != null && now.isBefore(end.plus(ECHO));
  }
}
