package io.npukit.node.ledger;

import static java.util.stream.Collectors.groupingBy;

import io.npukit.dcmi.PhysicalId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Brings a ledger in line with new evidence: it adopts what another plugin gave, moves a grant that
 * was booked to the wrong pod, and ends those whose pods have ended. Its time is linear in the
 * number of grants, of which a node with replicas has many hundreds.
 */
final class Reconciliation {
  private final Evidence before;
  private final Evidence now;
  private final GrantIndex recent;
  private final List<Holding> holdings;
  private final Map<Owner, List<Holding>> holdingsByOwner;
  private final Set<Token> strangersTokens;

  /** Takes as {@code recent} the grants that we have just made, which no source may show yet. */
  Reconciliation(Evidence before, Evidence now, Set<Grant> recent) {
    this.before = before;
    this.now = now;
    this.recent = new GrantIndex(recent);
    this.holdings = now.holdings();
    this.holdingsByOwner = holdings.stream().collect(groupingBy(Holding::owner));
    this.strangersTokens = now.pods().isPresent() ? now.strangersTokens() : Set.of();
  }

  Ledger apply(Ledger ledger) {
    Set<Holding> known = new HashSet<>(before.holdings());
    GrantIndex next = new GrantIndex(ledger.grants());
    holdings.forEach(holding -> admit(next, holding, !known.contains(holding)));
    List<Grant> kept = new ArrayList<>();
    next.all().forEach(grant -> follow(grant).ifPresent(kept::add));
    return new Ledger(kept, ledger.claims());
  }

  /** An entry that we have seen before may be older than a grant, so it never overrides one. */
  private void admit(GrantIndex grants, Holding holding, boolean news) {
    Ledger own = grants.of(holding.owner().podUid());
    Optional<Grant> booked = own.of(holding.owner());
    Optional<PodFacts> pod = now.pod(holding.owner().podUid());
    boolean missed =
        booked.isEmpty() && pod.map(PodFacts::isLive).orElseGet(() -> isJustListed(holding));
    if (booked.filter(holding::agreesWith).isPresent() || !(news || missed)) {
      return;
    }
    Optional<Grant> misbooked =
        grants.having(holding.tokens()).stream()
            .filter(grant -> isMisbooked(grant, holding))
            .findFirst();
    if (misbooked.isPresent()) {
      grants.remove(misbooked.get());
      grants.add(grantFor(holding, misbooked.get().pairs()));
      return;
    }
    holding
        .chips()
        .or(() -> booked.map(Grant::chips))
        .flatMap(chips -> Grant.share(holding.tokens(), chips))
        .or(() -> pod.flatMap(facts -> byAnnotations(holding, facts, own)))
        .ifPresent(pairs -> grants.add(grantFor(holding, pairs)));
  }

  /** A static pod runs on without its mirror. Only a listing that is new shows that it does. */
  private boolean isJustListed(Holding holding) {
    return now.pods().isPresent()
        && !now.reach().listedAt().equals(before.reach().listedAt())
        && now.reach().listedAt().isPresent()
        && strangersTokens.containsAll(holding.tokens());
  }

  private boolean isMisbooked(Grant grant, Holding holding) {
    boolean confirmed =
        grant.owner().map(holdingsByOwner::get).orElse(List.of()).stream()
            .anyMatch(it -> it.agreesWith(grant));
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
      Holding holding, PodFacts pod, Ledger own) {
    if (holding.tokens().stream().anyMatch(token -> token.kind() == Token.Kind.CORE)) {
      return Grant.share(holding.tokens(), pod.recorded());
    }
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
    if (tooNew || grant.hasAnyOf(now.listedTokens())) {
      return true;
    }
    if (now.pods().isPresent()) {
      // With no current listing, only fresh word from the API server shows that there is no pod.
      return now.reach().listedAt().isEmpty() && now.pods().equals(before.pods());
    }
    return now.checkpoint().isPresent()
        // The last entries of one that cannot be read may be older than the grant.
        ? now.reach().checkpointFails() || grant.hasAnyOf(now.checkpointTokens())
        // Pod resources can be empty after a kubelet restart, and an alias has no other record.
        : grant.isAliased();
  }

  private Stream<Grant> recentLike(Grant grant) {
    return recent.having(grant.tokens()).stream()
        .filter(made -> made.pairs().entrySet().containsAll(grant.pairs().entrySet()));
  }
}
