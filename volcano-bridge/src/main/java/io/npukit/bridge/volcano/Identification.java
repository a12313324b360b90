package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.volcano.PodAnnotations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Works out which container the kubelet is asking for. Pure.
 *
 * <p>The kubelet lists a pod from just before it admits it. So the pod is the listed one that lacks
 * devices; and if several do, because some were rejected, the one that is new in the list.
 *
 * @param listing the kubelet's pod resources, read during its call; empty if they cannot be read
 */
record Identification(
    String nodeName,
    List<BoundPod> pods,
    Optional<List<ListedPod>> listing,
    Ledger ledger,
    Admissions past) {

  record Target(BoundPod pod, Container container) {}

  /** Why a verdict may be wrong, from the least serious reason to the most. */
  enum Doubt {
    NONE,
    /** Several listed pods fit. All but one were rejected, which their status will soon show. */
    TIE,
    /** It is the only answer, but an odd one, so the pods are worth reading again. */
    ODD,
    /** It is wrong unless the pods are up to date. */
    STALE
  }

  /** From the likeliest kind of candidate to the least likely. */
  private enum Rank {
    NEWLY_LISTED(Doubt.NONE),
    UNDER_WAY(Doubt.NONE),
    /** A static pod has no object yet. Any other is missing from the cache. */
    NEW_STRANGER(Doubt.STALE),
    /** The kubelet has lost its checkpoint, or another pod has taken this one's name. */
    NEWLY_LISTED_BUT_SERVED(Doubt.STALE),
    LISTED_BEFORE(Doubt.ODD),
    LISTED_BEFORE_AND_SERVED(Doubt.STALE),
    UNLISTED(Doubt.ODD),
    OLD_STRANGER(Doubt.STALE);

    private final Doubt doubt;

    Rank(Doubt doubt) {
      this.doubt = doubt;
    }
  }

  /**
   * The likeliest pod.
   *
   * @param target empty for a pod that the API server does not know
   * @param guess whether {@code predicate-time} had to decide
   */
  record Verdict(String key, Optional<Target> target, Doubt doubt, boolean guess) {}

  private record Candidate(String key, Optional<Target> target, Rank rank) {
    long predicateTime() {
      return target
          .map(it -> PodAnnotations.predicateTime(it.pod().annotations()).orElse(Long.MAX_VALUE))
          .orElse(Long.MAX_VALUE);
    }

    String created() {
      return target.map(it -> it.pod().created()).orElse("");
    }
  }

  /** Returns the likeliest container that needs this many devices, if any can. */
  Optional<Verdict> of(int size) {
    List<Candidate> candidates = new ArrayList<>(strangers());
    pods.stream()
        .filter(BoundPod::wantsChips)
        .forEach(pod -> candidate(pod, size).ifPresent(candidates::add));
    return candidates.stream()
        .min(
            Comparator.comparing(Candidate::rank)
                .thenComparingLong(Candidate::predicateTime)
                .thenComparing(Candidate::created)
                .thenComparing(Candidate::key))
        .map(best -> verdict(best, candidates));
  }

  /** Returns the keys of the listed pods, for the next call to tell which are new. */
  Set<String> listedKeys() {
    return listing
        .map(
            all ->
                all.stream()
                    .map(
                        it ->
                            named(it.name()).map(BoundPod::kubeletUid).orElse(it.name().toString()))
                    .collect(toSet()))
        .orElse(past.listed());
  }

  private Verdict verdict(Candidate best, List<Candidate> all) {
    boolean tie =
        best.target().isPresent()
            && all.stream().filter(it -> it.rank() == best.rank()).count() > 1;
    Doubt doubt = listing.isEmpty() ? Doubt.NONE : best.rank().doubt;
    if (all.stream().anyMatch(this::mayBeMissingFromCache)) {
      doubt = Doubt.STALE;
    } else if (tie && best.rank() == Rank.NEWLY_LISTED) {
      doubt = Doubt.TIE;
    }
    return new Verdict(best.key(), best.target(), doubt, tie || best.rank() == Rank.UNLISTED);
  }

  /** The kubelet ends a static pod's name with the node's. */
  private boolean mayBeMissingFromCache(Candidate candidate) {
    return candidate.rank() == Rank.NEW_STRANGER && !candidate.key().endsWith("-" + nodeName);
  }

  private List<Candidate> strangers() {
    List<Candidate> strangers = new ArrayList<>();
    for (ListedPod listed : listing.orElse(List.of())) {
      String key = listed.name().toString();
      if (named(listed.name()).isEmpty()) {
        boolean isNew = listed.tokens().isEmpty() && !past.listed().contains(key);
        Rank rank = isNew ? Rank.NEW_STRANGER : Rank.OLD_STRANGER;
        strangers.add(
            new Candidate(
                key, Optional.empty(), past.roundOf(key).isPresent() ? Rank.UNDER_WAY : rank));
      }
    }
    return strangers;
  }

  private Optional<Candidate> candidate(BoundPod pod, int size) {
    Optional<ListedPod> listed =
        listing.flatMap(all -> all.stream().filter(it -> it.name().equals(pod.name())).findFirst());
    return nextContainer(pod, listed, size)
        .flatMap(
            container ->
                rank(pod, listed.isPresent())
                    .map(
                        rank ->
                            new Candidate(
                                pod.kubeletUid(), Optional.of(new Target(pod, container)), rank)));
  }

  private Optional<Rank> rank(BoundPod pod, boolean listed) {
    String key = pod.kubeletUid();
    boolean refused = past.refused().contains(key);
    boolean served = pod.isServed(ledger) || pod.stage() == PodFacts.Stage.STARTED;
    if (past.roundOf(key).isPresent() && (listed || listing.isEmpty() || !served)) {
      return Optional.of(Rank.UNDER_WAY);
    }
    if (!listed) {
      return served || refused || pod.deleting() ? Optional.empty() : Optional.of(Rank.UNLISTED);
    }
    if (past.listed().contains(key) || refused) {
      return Optional.of(served || refused ? Rank.LISTED_BEFORE_AND_SERVED : Rank.LISTED_BEFORE);
    }
    return Optional.of(served ? Rank.NEWLY_LISTED_BUT_SERVED : Rank.NEWLY_LISTED);
  }

  /** The kubelet takes containers in order. Admitting a pod again, it skips those that run. */
  private Optional<Container> nextContainer(BoundPod pod, Optional<ListedPod> listed, int size) {
    boolean again = pod.isServed(ledger);
    Set<String> answered =
        past.roundOf(pod.kubeletUid()).map(Admissions.Round::answered).orElse(Set.of());
    List<Container> left = new ArrayList<>();
    for (Container container : pod.containers()) {
      boolean done =
          listed.filter(it -> it.tokens().containsKey(container.name())).isPresent()
              || (again
                  ? answered.contains(container.name())
                  : ledger.of(pod.owner(container)).isPresent());
      if (done) {
        left.clear();
      } else {
        left.add(container);
      }
    }
    return left.stream()
        .limit(again ? left.size() : 1)
        .filter(container -> container.chips() == size)
        .findFirst();
  }

  private Optional<BoundPod> named(PodName name) {
    return pods.stream().filter(pod -> pod.name().equals(name)).findFirst();
  }
}
