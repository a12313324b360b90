package io.npukit.node.ledger;

import static java.util.stream.Collectors.groupingBy;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The grants and the claims in force. A selection of grants leaves the claims as they are.
 * Immutable.
 */
public final class Ledger {
  /** No grants. */
  public static final Ledger EMPTY = new Ledger(List.of());

  private final List<Grant> grants;
  private final List<Claim> claims;

  /** Made at the first look-up, since callers ask for each of a node's pods in turn. */
  private volatile @Nullable Map<String, List<Grant>> byPod;

  /** Copies the lists. */
  public Ledger(List<Grant> grants, List<Claim> claims) {
    this.grants = List.copyOf(grants);
    this.claims = List.copyOf(claims);
  }

  /** Creates a ledger without claims. */
  public Ledger(List<Grant> grants) {
    this(grants, List.of());
  }

  /**
   * Returns the grants, oldest first. Two may share a token: a container inherits those of an init
   * container, and a kubelet that has lost its checkpoint hands them out again.
   */
  public List<Grant> grants() {
    return grants;
  }

  /** Returns the ResourceClaims, which last until they are unprepared. */
  public List<Claim> claims() {
    return claims;
  }

  /** Returns the grants that pass the test. */
  public Ledger where(Predicate<Grant> test) {
    return new Ledger(grants.stream().filter(test).toList(), claims);
  }

  /** Returns one pod's grants. */
  public Ledger of(String podUid) {
    Map<String, List<Grant>> index = byPod;
    if (index == null) {
      index =
          grants.stream()
              .filter(grant -> grant.owner().isPresent())
              .collect(groupingBy(grant -> grant.owner().orElseThrow().podUid()));
      byPod = index;
    }
    return new Ledger(index.getOrDefault(podUid, List.of()), claims);
  }

  /** Returns the container's latest grant. */
  public Optional<Grant> of(Owner container) {
    return of(container.podUid()).grants.stream()
        .filter(grant -> grant.isOwnedBy(container))
        .reduce((old, next) -> next);
  }

  /** Returns whether there is no grant. */
  public boolean isEmpty() {
    return grants.isEmpty();
  }

  /** Returns every chip that is granted, in order. */
  public Set<PhysicalId> chips() {
    Set<PhysicalId> chips = new TreeSet<>();
    grants.forEach(grant -> chips.addAll(grant.pairs().values()));
    return chips;
  }

  /** Returns the chip that each token stands for by its latest grant, in order of token. */
  public Map<Token, PhysicalId> pairs() {
    Map<Token, PhysicalId> pairs = new TreeMap<>();
    grants.forEach(grant -> pairs.putAll(grant.pairs()));
    return pairs;
  }

  /** Adds a grant, and keeps of each earlier one what {@link Grant#after} leaves. */
  Ledger with(Grant added) {
    List<Grant> next = new ArrayList<>();
    grants.forEach(old -> old.after(added).ifPresent(next::add));
    next.add(added);
    return new Ledger(next, claims);
  }

  /** Returns the same grants, left to the kubelet's word until the API server shows their pods. */
  public Ledger withoutPods() {
    return new Ledger(
        grants.stream()
            .map(grant -> new Grant(grant.owner(), Optional.empty(), grant.pairs()))
            .toList(),
        claims);
  }

  /** Returns this ledger's record of the same claim. */
  public Optional<Claim> find(Claim claim) {
    return claims.stream().filter(claim::isSameAs).findFirst();
  }

  /** Returns the chips that claims hold, whole or in part, in order. */
  public Set<PhysicalId> claimed() {
    Set<PhysicalId> chips = new TreeSet<>();
    claims.forEach(claim -> chips.addAll(claim.chips()));
    return chips;
  }

  /** Adds a claim, or replaces its record. */
  Ledger withClaim(Claim claim) {
    List<Claim> next = new ArrayList<>(claims);
    find(claim).ifPresentOrElse(old -> next.set(next.indexOf(old), claim), () -> next.add(claim));
    return new Ledger(grants, next);
  }

  /**
   * Adds a claim, unless its record tells as much. Pod resources tell neither UIDs nor requests.
   */
  Ledger completedBy(Claim shown) {
    Optional<Claim> known = find(shown);
    boolean better =
        known.isEmpty()
            || (shown.isPrepared()
                && (!known.get().isPrepared()
                    || (known.get().uid().isEmpty() && shown.uid().isPresent())));
    return better ? withClaim(shown) : this;
  }

  Ledger withoutClaim(Claim claim) {
    return new Ledger(grants, claims.stream().filter(other -> !other.isSameAs(claim)).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Ledger that && grants.equals(that.grants) && claims.equals(that.claims);
  }

  @Override
  public int hashCode() {
    return Objects.hash(grants, claims);
  }

  @Override
  public String toString() {
    return "Ledger[grants=" + grants + ", claims=" + claims + "]";
  }
}
