package io.npukit.benchmarks.soak;

import io.npukit.allocator.ChipSet;
import io.npukit.testkit.kubelet.PodId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps its own book of who has which chip, from nothing but what the containers were given, and
 * holds all else that the plugin does against that. Thread-safe.
 */
final class Judge {
  private final Map<PodId, ChipSet> held = new LinkedHashMap<>();
  private final Map<PodId, Long> servedBefore = new HashMap<>();
  private final List<String> violations = new ArrayList<>();
  private long lastPublication;

  /** Takes the chips that a new pod's containers got, all together. */
  synchronized void served(PodId pod, int size, Optional<ChipSet> claim, ChipSet given) {
    held.forEach(
        (other, chips) -> {
          if (!chips.intersect(given).isEmpty()) {
            violation(
                "%s got %s, which %s has."
                    .formatted(pod.key(), chips.intersect(given), other.key()));
          }
        });
    if (given.size() != size) {
      violation("%s asked for %d chips and got %s.".formatted(pod.key(), size, given));
    } else if (claim.isPresent() && !claim.get().equals(given)) {
      violation("%s claimed %s and got %s.".formatted(pod.key(), claim.get(), given));
    }
    held.put(pod, given);
  }

  /** Takes the revision in etcd of a write that was made after the pod was served. */
  synchronized void servedBefore(PodId pod, long revision) {
    servedBefore.put(pod, revision);
  }

  synchronized void ended(PodId pod) {
    held.remove(pod);
    servedBefore.remove(pod);
  }

  /**
   * Takes a version of the ConfigMap. The first after a pod was served may have been on its way
   * already. The plugin writes one at a time, so it knew of the pod when it began any later one.
   */
  synchronized void published(long revision, ChipSet free) {
    if (revision <= lastPublication) {
      return;
    }
    held.forEach(
        (pod, chips) -> {
          boolean known = servedBefore.getOrDefault(pod, Long.MAX_VALUE) < lastPublication;
          if (known && !chips.intersect(free).isEmpty()) {
            violation(
                "The ConfigMap offers %s, which %s has."
                    .formatted(chips.intersect(free), pod.key()));
          }
        });
    lastPublication = revision;
  }

  /** Takes the chips that a live pod's annotation says it has. */
  synchronized void annotated(PodId pod, ChipSet real) {
    if (!real.equals(held.get(pod))) {
      violation("%s has %s, and is annotated with %s.".formatted(pod.key(), held.get(pod), real));
    }
  }

  /** Takes the chips of each pod's UID in a ledger that must be complete. */
  synchronized void stored(Map<String, ChipSet> ledger) {
    held.forEach(
        (pod, chips) -> {
          ChipSet recorded = ledger.getOrDefault(pod.uid(), ChipSet.of());
          if (!recorded.equals(chips)) {
            violation("%s has %s, and the ledger says %s.".formatted(pod.key(), chips, recorded));
          }
        });
  }

  synchronized ChipSet inUse() {
    return held.values().stream().reduce(ChipSet.of(), ChipSet::union);
  }

  synchronized void violation(String text) {
    violations.add(text);
  }

  synchronized List<String> violations() {
    return List.copyOf(violations);
  }
}
