package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.bridge.volcano.BoundPod.Container;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.volcano.PodAnnotations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Works out which container the kubelet is asking for. Pure.
 *
 * <p>The kubelet lists a pod from just before it admits it. So the pod is the listed one that lacks
 * devices; and if several do, because some were rejected, the one that is new in the list.
 *
 * @param listing the kubelet's pod resources, read during its call; empty if they cannot be read
 * @param checkpointed the containers in its checkpoint, likewise
 */
record Identification(
    String nodeName,
    List<BoundPod> pods,
    Optional<List<ListedPod>> listing,
    Optional<Set<Owner>> checkpointed,
    Ledger ledger,
    Admissions past) {

  private static final Comparator<Candidate> LIKELIEST =
      Comparator.comparing(Candidate::rank)
          .thenComparingLong(Candidate::predicateTime)
          .thenComparing(Candidate::created)
          .thenComparing(Candidate::key);

  record Target(BoundPod pod, Container container) {}

  /** Why a verdict may be wrong, from the least serious reason to the most. */
  enum Doubt {
    NONE,
    /** Several listed pods fit. All but one were rejected, which their status will soon show. */
    TIE,
    /** It is the only answer, but an odd one, so the pods are worth reading again. */
    ODD,
    /** It is wrong unless the pods are up to date. */
    STALE,
    /** Several served pods fit, and a guess could give one of them another's chips. */
    AMBIGUOUS
  }

  /** From the likeliest kind of candidate to the least likely. */
  private enum Rank {
    NEWLY_LISTED(Doubt.NONE),
    UNDER_WAY(Doubt.NONE),
    /** With no listing: the checkpoint shows that an earlier answer went to this pod. */
    PARTLY_SERVED(Doubt.ODD),
    /** A static pod has no object yet. Any other is missing from the cache. */
    NEW_STRANGER(Doubt.STALE),
    /** The kubelet has lost its checkpoint, or another pod has taken this one's name. */
    NEWLY_LISTED_BUT_SERVED(Doubt.STALE),
    LISTED_BEFORE(Doubt.ODD),
    LISTED_BEFORE_AND_SERVED(Doubt.STALE),
    REFUSED(Doubt.STALE),
    /** The mirror of a static pod that has just been edited still shows the old pod. */
    OUTDATED_MIRROR(Doubt.STALE),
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
   * @param doubtIfFresh what is left of the doubt once the pods have been read again
   * @param guess whether {@code predicate-time} had to decide
   */
  record Verdict(
      String key, Optional<Target> target, Doubt doubt, Doubt doubtIfFresh, boolean guess) {}

  private record Candidate(String key, Optional<Target> target, Rank rank) {
    long predicateTime() {
      return target
          .map(it -> PodAnnotations.predicateTime(it.pod().annotations()).orElse(Long.MAX_VALUE))
          .orElse(Long.MAX_VALUE);
    }

    boolean isServed() {
      return rank == Rank.NEWLY_LISTED_BUT_SERVED || rank == Rank.LISTED_BEFORE_AND_SERVED;
    }

    boolean isRunning() {
      return target.filter(it -> it.pod().running().contains(it.container().name())).isPresent();
    }

    String created() {
      return target.map(it -> it.pod().created()).orElse("");
    }
  }

  /** Returns the likeliest container that needs this many devices, if any can. */
  Optional<Verdict> of(int size) {
    List<Candidate> candidates = new ArrayList<>(strangers(size));
    pods.stream()
        .filter(BoundPod::wantsChips)
        .forEach(pod -> candidate(pod, size).ifPresent(candidates::add));
    // If a served pod fits best, another has probably taken its name, whichever is chosen below.
    boolean stale = candidates.stream().min(LIKELIEST).filter(Candidate::isServed).isPresent();
    // The kubelet does not ask again for what it has on record, and those chips are in use.
    if (!candidates.stream().allMatch(this::isRecorded)) {
      candidates.removeIf(this::isRecorded);
    }
    // A container that starts again is allocated for again, out of turn, if the kubelet has no
    // record of it. Its status tells it from the others that the kubelet has forgotten.
    if (candidates.stream().anyMatch(it -> it.isServed() && !it.isRunning())) {
      candidates.removeIf(it -> it.isServed() && it.isRunning());
    }
    return candidates.stream().min(LIKELIEST).map(best -> verdict(best, candidates, stale));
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

  private Verdict verdict(Candidate best, List<Candidate> all, boolean stale) {
    boolean tie =
        best.target().isPresent()
            && all.stream().filter(it -> it.rank() == best.rank()).count() > 1;
    Doubt lasting = Doubt.NONE;
    if (best.isServed() && all.stream().filter(Candidate::isServed).count() > 1) {
      lasting = Doubt.AMBIGUOUS;
    } else if (best.rank() == Rank.NEWLY_LISTED
        && (tie || all.stream().anyMatch(this::isNewStaticPod))) {
      lasting = Doubt.TIE;
    }
    Doubt doubt = lasting == Doubt.NONE ? best.rank().doubt : lasting;
    // A pod that is being deleted is seldom admitted. More likely, another has its name by now.
    boolean leaving = best.target().filter(it -> it.pod().deleting()).isPresent();
    if (leaving || stale || all.stream().anyMatch(this::mayBeMissingFromCache)) {
      doubt = Doubt.STALE;
    }
    return new Verdict(
        best.key(), best.target(), doubt, lasting, tie || best.rank() == Rank.UNLISTED);
  }

  private boolean mayBeMissingFromCache(Candidate candidate) {
    return candidate.rank() == Rank.NEW_STRANGER && !isNewStaticPod(candidate);
  }

  /** The kubelet ends a static pod's name with the node's. */
  private boolean isNewStaticPod(Candidate candidate) {
    return candidate.rank() == Rank.NEW_STRANGER && candidate.key().endsWith("-" + nodeName);
  }

  private boolean isRecorded(Candidate candidate) {
    return candidate.target().filter(it -> isRecorded(it.pod(), it.container())).isPresent();
  }

  private boolean isRecorded(BoundPod pod, Container container) {
    return checkpointed.filter(all -> all.contains(pod.owner(container))).isPresent();
  }

  private List<Candidate> strangers(int size) {
    List<Candidate> strangers = new ArrayList<>();
    for (ListedPod listed : listing.orElse(List.of())) {
      String key = listed.name().toString();
      if (named(listed.name()).filter(pod -> !isOutdatedMirror(pod, listed, size)).isEmpty()) {
        boolean isNew = listed.tokens().isEmpty() && !past.listed().contains(key);
        Rank unknown = isNew ? Rank.NEW_STRANGER : Rank.OLD_STRANGER;
        Rank rank = named(listed.name()).isPresent() ? Rank.OUTDATED_MIRROR : unknown;
        strangers.add(
            new Candidate(
                key, Optional.empty(), past.roundOf(key).isPresent() ? Rank.UNDER_WAY : rank));
      }
    }
    // Only time ends a stranger's round, and static pods are admitted in quick succession.
    if (strangers.stream().anyMatch(this::isNewStaticPod)) {
      strangers.removeIf(it -> it.rank() == Rank.UNDER_WAY);
    }
    return strangers;
  }

  private boolean isOutdatedMirror(BoundPod pod, ListedPod listed, int size) {
    return pod.isMirror()
        && !pod.containers().isEmpty()
        && listed.tokens().isEmpty()
        && (!pod.wantsChips() || candidate(pod, size).isEmpty());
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
    boolean begun = !ledger.of(key).isEmpty();
    // If our answers to a pod have been moved to another, its round was a wrong guess.
    boolean underWay = past.roundOf(key).filter(it -> begun || it.answered().isEmpty()).isPresent();
    if (underWay && (listed || listing.isEmpty() || !served)) {
      return Optional.of(Rank.UNDER_WAY);
    }
    if (listing.isEmpty() && begun && !served) {
      return Optional.of(Rank.PARTLY_SERVED);
    }
    if (!listed) {
      return served || refused || pod.deleting() ? Optional.empty() : Optional.of(Rank.UNLISTED);
    }
    if (refused && !served) {
      return Optional.of(Rank.REFUSED);
    }
    if (past.listed().contains(key)) {
      return Optional.of(served ? Rank.LISTED_BEFORE_AND_SERVED : Rank.LISTED_BEFORE);
    }
    return Optional.of(served ? Rank.NEWLY_LISTED_BUT_SERVED : Rank.NEWLY_LISTED);
  }

  /** The kubelet takes containers in order. Admitting a pod again, it skips those that run. */
  private Optional<Container> nextContainer(BoundPod pod, Optional<ListedPod> listed, int size) {
    boolean again = pod.isServed(ledger);
    Set<String> answered =
        past.roundOf(pod.kubeletUid()).map(Admissions.Round::answered).orElse(Set.of());
    Predicate<Container> justAnswered = it -> answered.contains(it.name());
    Predicate<Container> booked = it -> ledger.of(pod.owner(it)).isPresent();
    Predicate<Container> kept =
        justAnswered.or(it -> checkpointed.isEmpty() || isRecorded(pod, it));
    // A kubelet that dies before it has recorded an answer asks for that container again.
    boolean interrupted =
        listed.isPresent()
            && pod.stage() == PodFacts.Stage.WAITING
            && pod.containers().stream().anyMatch(booked.and(kept.negate()));
    Predicate<Container> done = interrupted ? kept : again ? justAnswered : booked;
    // The containers of a pod that has started restart in any order.
    boolean anyOrder = again && pod.stage() == PodFacts.Stage.STARTED && answered.isEmpty();
    List<Container> left = new ArrayList<>();
    for (Container container : pod.containers()) {
      if (done.test(container)
          || listed.filter(it -> it.tokens().containsKey(container.name())).isPresent()) {
        left.removeIf(it -> !anyOrder || it.kind() != BoundPod.Kind.APP);
      } else {
        left.add(container);
      }
    }
    return left.stream()
        .limit(again ? left.size() : 1)
        .filter(container -> container.chips() == size)
        .filter(container -> container.kind() != BoundPod.Kind.INIT || !isPastAdmission(pod))
        .min(
            Comparator.comparing((Container it) -> isRecorded(pod, it))
                .thenComparing(it -> isPastAdmission(pod) && pod.running().contains(it.name())));
  }

  /** An init container is allocated for only while its pod is being admitted. */
  private boolean isPastAdmission(BoundPod pod) {
    return !pod.running().isEmpty()
        && past.listed().contains(pod.kubeletUid())
        && past.roundOf(pod.kubeletUid()).isEmpty()
        && listing.filter(all -> all.size() >= past.listed().size()).isPresent();
  }

  private Optional<BoundPod> named(PodName name) {
    return pods.stream().filter(pod -> pod.name().equals(name)).findFirst();
  }
}
