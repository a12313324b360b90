package io.npukit.node.ledger;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableMap;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The last good answer of each source; empty for one that has never answered.
 *
 * @param checkpoint complete, but with entries of ended pods until the next allocation
 * @param checkpointTokens those of all its entries
 * @param listing has no init containers, and names pods without their UIDs
 * @param listedTokens those of all its pods
 * @param matched the listing, with the UIDs that its names had when it was read
 */
record Evidence(
    Optional<List<Holding>> checkpoint,
    Set<Token> checkpointTokens,
    Optional<List<ListedPod>> listing,
    Set<Token> listedTokens,
    List<Holding> matched,
    Optional<List<PodFacts>> pods,
    Map<String, PodFacts> podsByUid,
    Reach reach) {

  static final Evidence NONE =
      new Evidence(
          Optional.empty(),
          Set.of(),
          Optional.empty(),
          Set.of(),
          List.of(),
          Optional.empty(),
          Map.of(),
          new Reach(Optional.empty(), false));

  /**
   * Whether the kubelet's answers are current.
   *
   * @param listedAt when the listing was read, unless a later try has failed
   */
  record Reach(Optional<Instant> listedAt, boolean checkpointFails) {}

  Evidence withReach(Optional<Instant> listedAt, boolean checkpointFails) {
    Reach next = new Reach(listedAt, checkpointFails);
    return new Evidence(
        checkpoint, checkpointTokens, listing, listedTokens, matched, pods, podsByUid, next);
  }

  Evidence withCheckpoint(List<Holding> entries) {
    Optional<List<Holding>> next = Optional.of(List.copyOf(entries));
    Set<Token> tokens =
        entries.stream().flatMap(entry -> entry.tokens().stream()).collect(toUnmodifiableSet());
    return new Evidence(next, tokens, listing, listedTokens, matched, pods, podsByUid, reach);
  }

  Evidence withListing(List<ListedPod> listed) {
    List<ListedPod> users = listed.stream().filter(pod -> !pod.tokens().isEmpty()).toList();
    return new Evidence(
        checkpoint,
        checkpointTokens,
        Optional.of(users),
        tokensOf(users.stream()),
        match(users),
        pods,
        podsByUid,
        reach);
  }

  /** An old listing is never matched with newer pods: a name may have passed to another pod. */
  Evidence withPods(List<PodFacts> current) {
    Evidence next =
        new Evidence(
            checkpoint,
            checkpointTokens,
            listing,
            listedTokens,
            matched,
            Optional.of(List.copyOf(current)),
            current.stream()
                .collect(toUnmodifiableMap(PodFacts::uid, pod -> pod, (first, later) -> first)),
            reach);
    return pods.isEmpty() && listing.isPresent() ? next.withListing(listing.get()) : next;
  }

  Optional<PodFacts> pod(String uid) {
    return Optional.ofNullable(podsByUid.get(uid));
  }

  /** Returns the checkpoint's entries, and those of the listing on which it is silent. */
  List<Holding> holdings() {
    List<Holding> holdings = new ArrayList<>(checkpoint.orElse(List.of()));
    matched.stream()
        .filter(holding -> holding.tokens().stream().noneMatch(checkpointTokens::contains))
        .forEach(holdings::add);
    return holdings;
  }

  /** Returns the tokens of the listed pods that the API server does not show. */
  Set<Token> strangersTokens() {
    Map<PodName, List<PodFacts>> shown = podsByName();
    return tokensOf(
        listing.orElse(List.of()).stream().filter(entry -> !shown.containsKey(entry.name())));
  }

  private List<Holding> match(List<ListedPod> listed) {
    Map<PodName, List<PodFacts>> shown = podsByName();
    List<Holding> holdings = new ArrayList<>();
    for (ListedPod entry : listed) {
      for (PodFacts pod : shown.getOrDefault(entry.name(), List.of())) {
        entry
            .tokens()
            .forEach(
                (container, tokens) ->
                    holdings.add(
                        new Holding(new Owner(pod.uid(), container), tokens, Optional.empty())));
      }
    }
    return List.copyOf(holdings);
  }

  private Map<PodName, List<PodFacts>> podsByName() {
    return pods.orElse(List.of()).stream().collect(groupingBy(PodFacts::name));
  }

  private static Set<Token> tokensOf(Stream<ListedPod> listed) {
    return listed
        .flatMap(pod -> pod.tokens().values().stream())
        .flatMap(Set::stream)
        .collect(toUnmodifiableSet());
  }
}
