package io.npukit.node.ledger;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The ledger, with the evidence that it was last checked against. Each method returns the next
 * state. A source that cannot be read keeps its last answer.
 */
public final class Tenancy {
  /** How long a grant counts on its own; the kubelet's records show it well within this. */
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final Ledger ledger;
  private final Evidence evidence;
  private final Map<Grant, Instant> grantedAt;
  private final ClaimEvidence claims;

  private Tenancy(
      Ledger ledger, Evidence evidence, Map<Grant, Instant> grantedAt, ClaimEvidence claims) {
    this.ledger = ledger;
    this.evidence = evidence;
    this.grantedAt = grantedAt;
    this.claims = claims;
  }

  /** Starts from a stored ledger. */
  public static Tenancy of(Ledger stored) {
    return new Tenancy(stored, Evidence.NONE, Map.of(), ClaimEvidence.NONE);
  }

  /** Returns the grants and the claims in force. */
  public Ledger ledger() {
    return ledger;
  }

  /** Returns the pods with tokens in the kubelet's last readable pod resources. */
  public List<ListedPod> listing() {
    return evidence.listing().orElse(List.of());
  }

  /** Returns the containers in the kubelet's checkpoint; empty while that cannot be read. */
  public Optional<Set<Owner>> checkpointed() {
    return evidence
        .checkpoint()
        .filter(entries -> !evidence.reach().checkpointFails())
        .map(entries -> entries.stream().map(Holding::owner).collect(toSet()));
  }

  /** Adds a grant that we make now. */
  public Tenancy granted(Grant grant, Instant now) {
    Map<Grant, Instant> times = new HashMap<>(grantedAt);
    times.put(grant, now);
    return new Tenancy(ledger.with(grant), evidence, Map.copyOf(times), claims);
  }

  /**
   * Takes back a grant that the kubelet was never told of.
   *
   * @param earlier what its container had before, and may still run with
   */
  public Tenancy revoked(Grant grant, Optional<Grant> earlier) {
    Ledger rest = ledger.where(other -> !other.equals(grant));
    Ledger next = earlier.filter(it -> !rest.grants().contains(it)).map(rest::with).orElse(rest);
    return new Tenancy(next, evidence, grantedAt, claims);
  }

  /** Notes a claim that the kubelet asks for, unless it is known. */
  public Tenancy asked(Claim claim) {
    return with(ledger.completedBy(claim), claims);
  }

  /** Records a claim as it is given. */
  public Tenancy prepared(Claim claim) {
    return with(ledger.withClaim(claim), claims);
  }

  /** Ends a claim, whether or not it is known. */
  public Tenancy unprepared(Claim claim, Instant now) {
    return with(ledger.withoutClaim(claim), claims.withEnd(claim.name(), now));
  }

  /** Takes in all claims of the kubelet's DRA checkpoint. */
  public Tenancy withCheckpointedClaims(List<Claim> shown, Instant now) {
    return with(claims.restore(ledger, shown, now), claims.withCheckpoint(shown));
  }

  /** Takes in all claims of the kubelet's pod resources. */
  public Tenancy withListedClaims(List<ListedClaim> listed, Instant now) {
    return with(
        claims.restore(ledger, listed.stream().map(ListedClaim::claim).toList(), now),
        claims.withListing(listed));
  }

  /**
   * Returns the containers that the kubelet last listed with claims, each with every device that
   * those hold.
   */
  public Set<Tenant> claimTenants() {
    Set<Tenant> tenants = new HashSet<>();
    for (ListedClaim listed : claims.listing()) {
      for (Token token : ledger.find(listed.claim()).map(Claim::held).orElse(Set.of())) {
        tenants.add(new Tenant(listed.pod(), listed.container(), token.namesake(), token.vnpu()));
      }
    }
    return Set.copyOf(tenants);
  }

  /** Returns the claims that none of the kubelet's records show; none while it does not answer. */
  public List<Claim> unshownClaims() {
    return evidence.reach().listedAt().isEmpty()
        ? List.of()
        : ledger.claims().stream().filter(claim -> !claims.shows(claim)).toList();
  }

  /** Takes in all entries of the kubelet's checkpoint. */
  public Tenancy withCheckpoint(List<Holding> entries, Instant now) {
    return checkedAgainst(
        evidence.withCheckpoint(entries).withReach(evidence.reach().listedAt(), false), now);
  }

  /** Takes in all of the kubelet's pod resources. */
  public Tenancy withListing(List<ListedPod> listed, Instant now) {
    return checkedAgainst(
        evidence
            .withListing(listed)
            .withReach(Optional.of(now), evidence.reach().checkpointFails()),
        now);
  }

  /** Notes that the checkpoint is there, and cannot be read. Its last entries stand. */
  public Tenancy withoutCheckpoint() {
    return new Tenancy(
        ledger, evidence.withReach(evidence.reach().listedAt(), true), grantedAt, claims);
  }

  /** Notes that the pod resources cannot be read. Their last answer stands. */
  public Tenancy withoutListing() {
    return new Tenancy(
        ledger,
        evidence.withReach(Optional.empty(), evidence.reach().checkpointFails()),
        grantedAt,
        claims);
  }

  /** Returns what the sources say against taking something for idle. */
  public Idleness idleness(Occupancy occupancy, Instant now) {
    return new Idleness(evidence, occupancy, recent(now).keySet());
  }

  /** Takes in all of the node's pods that ask for chips. */
  public Tenancy withPods(List<PodFacts> pods, Instant now) {
    return checkedAgainst(evidence.withPods(pods), now);
  }

  /** Lets time pass, which ends the grants that no source has come to show. */
  public Tenancy at(Instant now) {
    return recent(now).size() == grantedAt.size() ? this : checkedAgainst(evidence, now);
  }

  /** Returns who holds what, on a node that offers these chips whole. */
  public Occupancy occupancy(Collection<PhysicalId> chips) {
    return occupancy(Aliases.wholeChips(chips));
  }

  /** Returns who holds what, on a node whose tokens have these homes. */
  public Occupancy occupancy(Map<Token, PhysicalId> homes) {
    Aliases aliases = Aliases.of(ledger, homes);
    Set<PhysicalId> held = ledger.chips();
    Set<Token> unexplained = new HashSet<>();
    if (evidence.pods().isPresent()) {
      evidence.pods().get().stream()
          .filter(pod -> pod.stage() == PodFacts.Stage.STARTED)
          .forEach(pod -> held.addAll(pod.named()));
    } else {
      unexplained.addAll(evidence.checkpointTokens());
      unexplained.addAll(evidence.listedTokens());
      unexplained.removeAll(ledger.pairs().keySet());
      held.addAll(aliases.chipsOf(unexplained));
    }
    return new Occupancy(ledger, aliases, held, evidence.pods(), !unexplained.isEmpty());
  }

  private Tenancy with(Ledger next, ClaimEvidence shown) {
    return next.equals(ledger) && shown.equals(claims)
        ? this
        : new Tenancy(next, evidence, grantedAt, shown);
  }

  private Tenancy checkedAgainst(Evidence next, Instant now) {
    Map<Grant, Instant> recent = recent(now);
    return new Tenancy(
        new Reconciliation(evidence, next, recent.keySet()).apply(ledger), next, recent, claims);
  }

  private Map<Grant, Instant> recent(Instant now) {
    Map<Grant, Instant> times = new HashMap<>(grantedAt);
    times.values().removeIf(time -> !now.isBefore(time.plus(GRACE)));
    return Map.copyOf(times);
  }
}
