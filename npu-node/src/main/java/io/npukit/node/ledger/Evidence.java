package io.npukit.node.ledger;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The last good answer of each source; empty for one that has never answered.
 *
 * @param checkpoint complete, but with entries of ended pods until the next allocation
 * @param listing has no init containers, and names pods without their UIDs
 * @param matched the listing, with the UIDs that its names had when it was read
 */
record Evidence(
    Optional<List<Holding>> checkpoint,
    Optional<List<ListedPod>> listing,
    List<Holding> matched,
    Optional<List<PodFacts>> pods,
    Reach reach) {

  static final Evidence NONE =
      new Evidence(
          Optional.empty(),
          Optional.empty(),
          List.of(),
          Optional.empty(),
          new Reach(Optional.empty(), false));

  /**
   * Whether the kubelet's answers are current.
   *
   * @param listedAt when the listing was read, unless a later try has failed
   */
  record Reach(Optional<Instant> listedAt, boolean checkpointFails) {}

  Evidence withReach(Optional<Instant> listedAt, boolean checkpointFails) {
    return new Evidence(checkpoint, listing, matched, pods, new Reach(listedAt, checkpointFails));
  }

  Evidence withCheckpoint(List<Holding> entries) {
    return new Evidence(Optional.of(List.copyOf(entries)), listing, matched, pods, reach);
  }

  Evidence withListing(List<ListedPod> listed) {
    List<ListedPod> users = listed.stream().filter(pod -> !pod.tokens().isEmpty()).toList();
    return new Evidence(checkpoint, Optional.of(users), match(users), pods, reach);
  }

  /** An old listing is never matched with newer pods: a name may have passed to another pod. */
  Evidence withPods(List<PodFacts> current) {
    Evidence next =
        new Evidence(checkpoint, listing, matched, Optional.of(List.copyOf(current)), reach);
    return pods.isEmpty() && listing.isPresent() ? next.withListing(listing.get()) : next;
  }

  Optional<PodFacts> pod(String uid) {
    return pods.flatMap(all -> all.stream().filter(pod -> pod.uid().equals(uid)).findFirst());
  }

  /** Returns the checkpoint's entries, and those of the listing on which it is silent. */
  List<Holding> holdings() {
    List<Holding> holdings = new ArrayList<>(checkpoint.orElse(List.of()));
    Set<Token> recorded = checkpointTokens();
    matched.stream()
        .filter(holding -> Collections.disjoint(holding.tokens(), recorded))
        .forEach(holdings::add);
    return holdings;
  }

  Set<Token> checkpointTokens() {
    Set<Token> tokens = new HashSet<>();
    checkpoint.orElse(List.of()).forEach(holding -> tokens.addAll(holding.tokens()));
    return tokens;
  }

  Set<Token> listedTokens() {
    Set<Token> tokens = new HashSet<>();
    listing.orElse(List.of()).forEach(pod -> pod.tokens().values().forEach(tokens::addAll));
    return tokens;
  }

  /** Returns the tokens of the listed pods that the API server does not show. */
  Set<Token> strangersTokens() {
    Set<Token> tokens = new HashSet<>();
    listing.orElse(List.of()).stream()
        .filter(
            entry ->
                pods.orElse(List.of()).stream().noneMatch(it -> it.name().equals(entry.name())))
        .forEach(entry -> entry.tokens().values().forEach(tokens::addAll));
    return tokens;
  }

  private List<Holding> match(List<ListedPod> listed) {
    List<Holding> holdings = new ArrayList<>();
    for (ListedPod entry : listed) {
      for (PodFacts pod : pods.orElse(List.of())) {
        if (pod.name().equals(entry.name())) {
          entry
              .tokens()
              .forEach(
                  (container, tokens) ->
                      holdings.add(
                          new Holding(new Owner(pod.uid(), container), tokens, Optional.empty())));
        }
      }
    }
    return List.copyOf(holdings);
  }
}
