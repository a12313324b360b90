package io.npukit.bridge.volcano;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the kubelet's earlier calls have shown. A pod's key is its UID, or its name if the API
 * server does not know it. Immutable.
 *
 * @param listed the pods in the last listing. The kubelet admits one pod at a time, so it had
 *     finished with all of them but one.
 * @param round the pod of the last call, unless that was refused
 * @param guessed the pods that were chosen among several, and may have been chosen wrongly
 */
record Admissions(
    Set<String> listed, Optional<Round> round, Set<String> refused, Set<String> guessed) {
  static final Admissions NONE = new Admissions(Set.of(), Optional.empty(), Set.of(), Set.of());

  /** One pod's admission, and the containers that have had their answers in it. */
  record Round(String key, Set<String> answered) {}

  Admissions withListed(Set<String> keys) {
    return new Admissions(keys, round, refused, guessed);
  }

  Admissions withoutRound() {
    return new Admissions(listed, Optional.empty(), refused, guessed);
  }

  Admissions afterFinding(String key, boolean guess) {
    return new Admissions(
        listed,
        roundOf(key).or(() -> Optional.of(new Round(key, Set.of()))),
        refused,
        guess ? plus(guessed, key) : guessed);
  }

  /** The round ends with the pod's last container. */
  Admissions afterAnswering(Identification.Target target) {
    List<BoundPod.Container> containers = target.pod().containers();
    boolean last = containers.indexOf(target.container()) == containers.size() - 1;
    return new Admissions(
        listed,
        round
            .filter(it -> !last)
            .map(it -> new Round(it.key(), plus(it.answered(), target.container().name()))),
        refused,
        guessed);
  }

  Admissions afterRefusing(String key) {
    return new Admissions(listed, Optional.empty(), plus(refused, key), guessed);
  }

  /** Forgets all pods but these. */
  Admissions within(Set<String> keys) {
    return new Admissions(listed, round, common(refused, keys), common(guessed, keys));
  }

  Optional<Round> roundOf(String key) {
    return round.filter(it -> it.key().equals(key));
  }

  private static Set<String> plus(Set<String> set, String member) {
    Set<String> next = new HashSet<>(set);
    next.add(member);
    return Set.copyOf(next);
  }

  private static Set<String> common(Set<String> set, Set<String> other) {
    Set<String> next = new HashSet<>(set);
    next.retainAll(other);
    return Set.copyOf(next);
  }
}
