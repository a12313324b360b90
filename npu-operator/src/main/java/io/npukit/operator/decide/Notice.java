package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.util.Optional;

/**
 * What to tell admins, as an Event, of a node's change of state.
 *
 * @param id the same whenever the same thing is told again
 */
public record Notice(String id, boolean warning, String reason, String message) {
  /** Returns the announcement of a reboot, which goes out before the request is recorded. */
  public static Optional<Notice> announcing(Situation situation, Progress from, Progress to) {
    String request = to.operation().map(Operation::rebootRequest).orElse("");
    if (request.isEmpty()
        || request.equals(from.operation().map(Operation::rebootRequest).orElse(""))) {
      return Optional.empty();
    }
    String why =
        to.isRecovery()
            ? "The chips have failed three probes in a row, and need a reboot. "
            : "The new driver needs a reboot. ";
    String how =
        Reboots.needsApproval(situation, to)
            ? Reboots.howToApprove(situation, request)
            : "The pool's policy allows it.";
    return Optional.of(of(to, true, "RebootRequested", why + how));
  }

  /** Returns what there is to tell of a step that has been recorded. */
  public static Optional<Notice> following(Progress from, Progress to) {
    boolean same = from.operation().map(Operation::id).equals(to.operation().map(Operation::id));
    if (from.operation().isEmpty() || (same && from.step() == to.step())) {
      return Optional.empty();
    } else if (from.step() == Step.VALIDATING && to.step() == Step.UNCORDONING) {
      return Optional.of(of(from, false, "Validated", "Every chip answers. " + about(from)));
    } else if (from.step() != Step.UNCORDONING && (!same || to.step() == Step.UNCORDONING)) {
      return Optional.of(from)
          .filter(any -> from.isRecovery() || from.reach() != Operation.Reach.NONE)
          .map(any -> of(from, false, "Withdrawn", "This has been given up. " + about(from)));
    }
    return switch (to.step()) {
      case DRAINING, INSTALLING, REBOOTING ->
          Optional.of(of(to, false, Codec.word(to.step()), about(to)));
      case FAILED ->
          Optional.of(of(to, true, "Failed", to.blockedBy().map(Blocker::message).orElse("")));
      default -> Optional.empty();
    };
  }

  private static String about(Progress at) {
    Operation operation = at.operation().orElseThrow();
    return "%s with driver %s."
        .formatted(Codec.word(operation.purpose()), operation.driver().version());
  }

  private static Notice of(Progress at, boolean warning, String reason, String message) {
    return new Notice(
        Texts.digest(at.operation().orElseThrow().id(), reason), warning, reason, message);
  }
}
