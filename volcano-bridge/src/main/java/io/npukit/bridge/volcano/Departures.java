package io.npukit.bridge.volcano;

import static java.util.stream.Collectors.toSet;

import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.PodName;
import io.npukit.node.ledger.Token;
import io.npukit.volcano.DeviceType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The pods that have left the API server while a container of theirs was running, as a deletion by
 * force does. They keep their chips until the kubelet has had time to kill them. Immutable.
 *
 * @param since when each left, on {@link System#nanoTime}'s scale
 */
record Departures(Map<BoundPod, Long> since) {
  static final Departures NONE = new Departures(Map.of());

  private static final Duration SHORTEST_STAY = Duration.ofSeconds(5);

  /** A process that outlasts this is not about to end. */
  private static final Duration LONGEST_STAY = Duration.ofMinutes(1);

  boolean isEmpty() {
    return since.isEmpty();
  }

  Departures after(List<BoundPod> before, List<BoundPod> now, NodeSnapshot node, long nanos) {
    Set<String> present = now.stream().map(BoundPod::kubeletUid).collect(toSet());
    Map<BoundPod, Long> next = new HashMap<>(since);
    before.stream()
        .filter(pod -> pod.wantsChips() && !pod.running().isEmpty())
        .forEach(pod -> next.put(pod, nanos));
    next.entrySet()
        .removeIf(
            left ->
                present.contains(left.getKey().kubeletUid())
                    || isOver(left.getKey(), Duration.ofNanos(nanos - left.getValue()), node));
    return new Departures(Map.copyOf(next));
  }

  /** Another pod may have the name by now. */
  List<PodFacts> facts(DeviceType type) {
    return since.keySet().stream()
        .map(pod -> pod.facts(type))
        .map(
            pod ->
                new PodFacts(
                    pod.uid(),
                    new PodName(pod.name().namespace(), pod.name().name() + " (deleted)"),
                    pod.stage(),
                    0,
                    pod.named(),
                    pod.recorded()))
        .toList();
  }

  /** The driver counts processes by chip, so those of a split chip may be another pod's. */
  private static boolean isOver(BoundPod pod, Duration stay, NodeSnapshot node) {
    boolean busy =
        node.occupancy().ledger().of(pod.kubeletUid()).grants().stream()
            .filter(grant -> grant.tokens().stream().noneMatch(Token::isPart))
            .flatMap(grant -> grant.chips().stream())
            .flatMap(id -> node.chip(id).stream())
            .anyMatch(chip -> chip.vnpus().isEmpty() && chip.busy());
    return stay.compareTo(busy ? LONGEST_STAY : SHORTEST_STAY) >= 0;
  }
}
