package io.npukit.bridge.kubelet;

import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Token;
import io.npukit.node.reset.ResetStatus;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/**
 * Decides how often the kubelet's records are read, and when it is prompted to refresh its
 * checkpoint. It is handed the time, as a duration from any fixed moment. Not thread-safe.
 */
final class Pace {
  static final Duration QUICK = Duration.ofSeconds(1);
  static final Duration USUAL = Duration.ofSeconds(5);
  private static final Duration SETTLING = Duration.ofMinutes(1);

  /** How much depends on the records. */
  enum Urgency {
    NONE,
    AWAITING_IDLENESS,
    RESETTING;

    static Urgency of(NodeSnapshot node, boolean leftovers) {
      if (!node.awaitsIdleness()) {
        return leftovers ? AWAITING_IDLENESS : NONE;
      }
      return node.chips().stream()
              .flatMap(chip -> chip.reset().stream())
              .anyMatch(reset -> reset.stage() == ResetStatus.Stage.RUNNING)
          ? RESETTING
          : AWAITING_IDLENESS;
    }
  }

  /**
   * The tokens that the two sources show.
   *
   * @param listed empty if pod resources cannot be read
   */
  record Sight(Set<Token> checkpointed, Optional<Set<Token>> listed) {
    static final Sight NOTHING = new Sight(Set.of(), Optional.empty());
  }

  private Urgency urgency = Urgency.NONE;
  private Sight sight = Sight.NOTHING;
  private Duration changedAt = Duration.ZERO;
  private Optional<Duration> promptedAt = Optional.empty();

  void note(Urgency nextUrgency, Sight nextSight, Duration now) {
    if (nextUrgency != urgency || !nextSight.equals(sight)) {
      changedAt = now;
    }
    urgency = nextUrgency;
    sight = nextSight;
  }

  /** Returns the time between two looks. A job may hold a chip for days. */
  Duration period(Duration now) {
    boolean freeOfPods = sight.listed().filter(Set::isEmpty).isPresent();
    return urgency == Urgency.NONE || (isSettled(now) && !freeOfPods) ? USUAL : QUICK;
  }

  /**
   * Returns whether to send the device list again now, and counts that as done. An entry that
   * outlasts a minute of this is an init container's, and is then checked once a minute.
   */
  boolean takePrompt(Duration now) {
    boolean stale = sight.listed().filter(it -> !it.containsAll(sight.checkpointed())).isPresent();
    Duration gap = isSettled(now) ? SETTLING : USUAL;
    boolean due =
        urgency != Urgency.NONE
            && stale
            && promptedAt.filter(then -> now.minus(then).compareTo(gap) < 0).isEmpty();
    if (due) {
      promptedAt = Optional.of(now);
    }
    return due;
  }

  private boolean isSettled(Duration now) {
    return urgency != Urgency.RESETTING && now.minus(changedAt).compareTo(SETTLING) >= 0;
  }
}
