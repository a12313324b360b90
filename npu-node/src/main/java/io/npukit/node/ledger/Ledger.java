package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * The grants and the claims in force. A selection of grants leaves the claims as they are.
 *
 * @param grants oldest first. Two may share a token: a container inherits those of an init
 *     container, and a kubelet that has lost its checkpoint hands them out again.
 * @param claims the ResourceClaims, which last until they are unprepared
 */
public record Ledger(List<Grant> grants, List<Claim> claims) {
  /** No grants. */
  public static final Ledger EMPTY = new Ledger(List.of());

  /** Copies the lists. */
  public Ledger {
    grants = List.copyOf(grants);
    claims = List.copyOf(claims);
  }

  /** Creates a ledger without claims. */
  public Ledger(List<Grant> grants) {
    this(grants, List.of());
  }

  /** Returns the grants that pass the test. */
  public Ledger where(Predicate<Grant> test) {
    return new Ledger(grants.stream().filter(test).toList(), claims);
  }

  /** Returns one pod's grants. */
  public Ledger of(String podUid) {
    return where(grant -> grant.belongsTo(podUid));
  }

  /** Returns the container's latest grant. */
  public Optional<Grant> of(Owner container) {
    return grants.stream().filter(grant -> grant.isOwnedBy(container)).reduce((old, next) -> next);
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

  /**
   * Adds a grant. An earlier one that rests on the kubelet's word alone loses the tokens that the
   * kubelet has now handed out again. One to the same container stays if its chips differ, since
   * the container may still run with them.
   */
  Ledger with(Grant added) {
    List<Grant> next = new ArrayList<>();
    for (Grant old : grants) {
      boolean repeated =
          old.owner().isPresent()
              && old.owner().equals(added.owner())
              && old.chips().equals(added.chips());
      boolean samePod = added.owner().filter(owner -> old.belongsTo(owner.podUid())).isPresent();
      Grant rest = old.pod().isPresent() || samePod ? old : old.without(added.tokens());
      if (!repeated && !rest.pairs().isEmpty()) {
        next.add(rest);
      }
    }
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
}
