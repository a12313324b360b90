package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.Token;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The last check of a grant, made in one step with its recording. Pure. */
final class Claims {
  private Claims() {}

  /** Returns why the container must not get the chips. A reset that has not begun yields to it. */
  static Optional<String> objection(NodeState before, Grant grant, Instant now) {
    NodeState state =
        before.with(before.tenancy().at(now)).with(before.resets().yieldingTo(grant.chips(), now));
    NodeSnapshot node = state.snapshot(now);
    Ledger ledger = node.occupancy().ledger();
    Optional<String> podUid = grant.owner().map(Owner::podUid);
    // A pod keeps what it has, whatever has become of it.
    Set<PhysicalId> own = podUid.map(uid -> ledger.of(uid).chips()).orElse(Set.of());
    Ledger others = ledger.where(it -> podUid.filter(it::belongsTo).isEmpty());
    for (PhysicalId chip : grant.chips()) {
      Optional<String> objection =
          own.contains(chip)
              ? Optional.empty()
              : grant.isOfWholeChips() ? node.whyUnfitWhole(chip) : node.whyUnfit(chip);
      if (ledger.claimed().contains(chip)) {
        return Optional.of(
            node.nameOf(chip) + " is held by a ResourceClaim. Try again when its pods have ended");
      }
      objection = objection.or(() -> tooManyCores(state, node, grant, others, chip));
      objection = objection.or(() -> heldWhole(node, grant, others, chip));
      if (objection.isPresent()) {
        return objection;
      }
    }
    return Optional.empty();
  }

  private static Optional<String> heldWhole(
      NodeSnapshot node, Grant grant, Ledger others, PhysicalId chip) {
    boolean taken =
        grant.tokens().stream().anyMatch(Token::isPart)
            && others.where(Grant::isOfWholeChips).chips().contains(chip);
    return taken
        ? Optional.of(
            node.nameOf(chip) + " is held whole by an older pod. Try again when that has ended")
        : Optional.empty();
  }

  private static Optional<String> tooManyCores(
      NodeState state, NodeSnapshot node, Grant grant, Ledger others, PhysicalId chip) {
    if (grant.tokens().stream().noneMatch(token -> token.kind() == Token.Kind.CORE)) {
      return Optional.empty();
    }
    int cores = state.coresPerChip().orElse(0);
    int taken =
        others.grants().stream()
            .map(
                other ->
                    other
                        .owner()
                        .map(owner -> others.of(owner.podUid()))
                        .orElseGet(() -> others.where(other::equals)))
            .distinct()
            .mapToInt(pod -> coresOn(chip, pod, cores))
            .sum();
    return taken + coresOn(chip, grant.pairs(), cores) > cores
        ? Optional.of(
            "%s has %d cores, and other pods hold %d".formatted(node.nameOf(chip), cores, taken))
        : Optional.empty();
  }

  /** A pod's containers share its one slice of a chip. */
  private static int coresOn(PhysicalId chip, Ledger pod, int cores) {
    return pod.grants().stream().mapToInt(it -> coresOn(chip, it.pairs(), cores)).max().orElse(0);
  }

  /** A token from a time in another mode counts as the whole chip. */
  private static int coresOn(PhysicalId chip, Map<Token, PhysicalId> pairs, int cores) {
    return pairs.entrySet().stream()
        .filter(pair -> pair.getValue().equals(chip))
        .mapToInt(pair -> pair.getKey().kind() == Token.Kind.CORE ? 1 : cores)
        .sum();
  }
}
