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
 * The grants in force.
 *
 * @param grants oldest first. Two may share a token: a container inherits those of an init
 *     container, and a kubelet that has lost its checkpoint hands them out again.
 */
public record Ledger(List<Grant> grants) {
  /** No grants. */
  public static final Ledger EMPTY = new Ledger(List.of());

  /** Copies the list. */
  public Ledger {
    grants = List.copyOf(grants);
  }

  /** Returns the grants that pass the test. */
  public Ledger where(Predicate<Grant> test) {
    return new Ledger(grants.stream().filter(test).toList());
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
    return new Ledger(next);
  }

  /** Returns the same grants, left to the kubelet's word until the API server shows their pods. */
  public Ledger withoutPods() {
    return new Ledger(
        grants.stream()
            .map(grant -> new Grant(grant.owner(), Optional.empty(), grant.pairs()))
            .toList());
  }
}
