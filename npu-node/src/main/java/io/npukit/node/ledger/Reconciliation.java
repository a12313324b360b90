package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Brings a ledger in line with new evidence: it adopts what another plugin gave, moves a grant that
 * was booked to the wrong pod, and ends those whose pods have ended.
 *
 * @param recent the grants that we have just made, which the sources may not show yet
 */
record Reconciliation(Evidence before, Evidence now, Set<Grant> recent) {

  Ledger apply(Ledger ledger) {
    List<Holding> known = before.holdings();
    Ledger next = ledger;
    for (Holding holding : now.holdings()) {
      next = admit(next, holding, !known.contains(holding));
    }
    List<Grant> kept = new ArrayList<>();
    next.grants().forEach(grant -> follow(grant).ifPresent(kept::add));
    return new Ledger(kept, ledger.claims());
  }

  /** An entry that we have seen before may be older than a grant, so it never overrides one. */
  private Ledger admit(Ledger ledger, Holding holding, boolean news) {
    Optional<Grant> booked = ledger.of(holding.owner());
    Optional<PodFacts> pod = now.pod(holding.owner().podUid());
    boolean missed =
        booked.isEmpty() && pod.map(PodFacts::isLive).orElseGet(() -> isJustListed(holding));
    if (booked.filter(holding::agreesWith).isPresent() || !(news || missed)) {
      return ledger;
    }
    Optional<Grant> misbooked =
        ledger.grants().stream().filter(grant -> isMisbooked(grant, holding)).findFirst();
    if (misbooked.isPresent()) {
      return ledger
          .where(grant -> !grant.equals(misbooked.get()))
          .with(grantFor(holding, misbooked.get().pairs()));
    }
    return holding
        .chips()
        .or(() -> booked.map(Grant::chips))
        .flatMap(chips -> Grant.share(holding.tokens(), chips))
        .or(() -> pod.flatMap(facts -> byAnnotations(holding, facts, ledger)))
        .map(pairs -> ledger.with(grantFor(holding, pairs)))
        .orElse(ledger);
  }

  /** A static pod runs on without its mirror. Only a listing that is new shows that it does. */
  private boolean isJustListed(Holding holding) {
    return now.pods().isPresent()
        && !now.reach().listedAt().equals(before.reach().listedAt())
        && now.reach().listedAt().isPresent()
        && now.strangersTokens().containsAll(holding.tokens());
  }

  private boolean isMisbooked(Grant grant, Holding holding) {
    boolean confirmed =
        now.holdings().stream().anyMatch(it -> grant.isOwnedBy(it.owner()) && it.agreesWith(grant));
    // An init container has the same tokens by right, and pod resources do not show it.
    return !confirmed
        && !grant.belongsTo(holding.owner().podUid())
        && holding.agreesWith(grant)
        && (holding.chips().isPresent()
            || grant.owner().isEmpty()
            || recentLike(grant).findAny().isPresent());
  }

  /** Tokens that the pod has already keep their chips; the others share what it has left. */
  private static Optional<Map<Token, PhysicalId>> byAnnotations(
      Holding holding, PodFacts pod, Ledger ledger) {
    if (holding.tokens().stream().anyMatch(token -> token.kind() == Token.Kind.CORE)) {
      return Grant.share(holding.tokens(), pod.recorded());
    }
    Ledger own = ledger.of(pod.uid());
    Map<Token, PhysicalId> pairs = own.pairs();
    pairs.keySet().retainAll(holding.tokens());
    Set<Token> open = new TreeSet<>(holding.tokens());
    open.removeAll(pairs.keySet());
    Set<PhysicalId> left = new TreeSet<>(pod.recorded());
    left.removeAll(own.chips());
    if (left.size() >= open.size()) {
      pairs.putAll(Grant.pair(open, left));
    } else {
      pairs.putAll(Grant.namesakes(open));
    }
    return Optional.of(pairs);
  }

  private static Grant grantFor(Holding holding, Map<Token, PhysicalId> pairs) {
    return new Grant(Optional.of(holding.owner()), Optional.empty(), pairs);
  }

  private Optional<Grant> follow(Grant grant) {
    Optional<PodFacts> pod = grant.owner().flatMap(owner -> now.pod(owner.podUid()));
    if (pod.isPresent()) {
      return pod.filter(PodFacts::isLive)
          .map(live -> new Grant(grant.owner(), Optional.of(live.name()), grant.pairs()));
    }
    boolean lasts = grant.pod().isPresent() ? now.pods().isEmpty() : lastsByKubelet(grant);
    return lasts ? Optional.of(grant) : Optional.empty();
  }

  /** Decides for a pod that the API server has never shown: too new, static, or long gone. */
  private boolean lastsByKubelet(Grant grant) {
    // A pod that we knew when we served it, and do not now, has been deleted since.
    boolean tooNew = recentLike(grant).anyMatch(made -> made.pod().isEmpty());
    if (tooNew || !Collections.disjoint(grant.tokens(), now.listedTokens())) {
      return true;
    }
    if (now.pods().isPresent()) {
      // With no listing, only fresh word from the API server shows that there is no such pod.
      return now.listing().isEmpty() && now.pods().equals(before.pods());
    }
    return now.checkpoint().isPresent()
        ? !Collections.disjoint(grant.tokens(), now.checkpointTokens())
        // Pod resources can be empty after a kubelet restart, and an alias has no other record.
        : grant.isAliased();
  }

  private Stream<Grant> recentLike(Grant grant) {
    return recent.stream()
        .filter(made -> made.pairs().entrySet().containsAll(grant.pairs().entrySet()));
  }
}
