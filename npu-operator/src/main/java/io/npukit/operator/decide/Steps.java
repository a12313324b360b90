package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Operation.Reach;
import io.npukit.operator.api.Step;
import java.util.Optional;

/**
 * The next state of a node. A caller records it before it acts on it, and acts only through {@link
 * Wishes}, so a restart at any moment loses nothing.
 */
public final class Steps {
  private Steps() {}

  /** Takes one step at most. Applied again with nothing new to see, it soon changes nothing. */
  public static Progress next(Situation situation, Permits permits) {
    Progress recorded = Progress.of(situation.record().status());
    Progress at =
        recorded.havingSeen(
            Runtimes.checkedFingerprint(situation),
            situation.hamiShakesHands() ? "" : situation.node().hamiHandshake());
    return at.operation().isEmpty() ? Rest.next(situation, at) : operate(situation, permits, at);
  }

  private static Progress operate(Situation situation, Permits permits, Progress at) {
    if (at.step() == Step.UNCORDONING) {
      return situation.node().ourCordon() ? at : Rest.next(situation, at.withoutOperation());
    } else if (at.step() == Step.REBOOTING) {
      // Also without a pool, since the step holds a place in the whole cluster's budget.
      return Reboots.await(situation, at);
    } else if (situation.assignment().pool().isEmpty()) {
      return withoutPool(situation, at);
    } else if (at.reach() == Reach.CORDONED && situation.hasMoved()) {
      // Its turn was the old pool's.
      return Withdrawal.giveBack(situation, at);
    }
    Optional<Blocker> silence = situation.silence();
    if (silence.isPresent()) {
      return inSilence(situation, at, silence.get());
    }
    Optional<Progress> turned = Withdrawal.of(situation, permits, at);
    if (turned.isPresent()) {
      return turned.get();
    }
    return switch (at.step()) {
      case PREPARING -> Upgrades.prepare(situation, at);
      case QUEUED -> Drains.queue(situation, permits, at);
      case DRAINING -> Drains.drain(situation, permits, at);
      case RELEASING -> Drains.release(situation, at);
      case INSTALLING -> Upgrades.install(situation, at);
      case AWAITING_REBOOT -> Reboots.request(situation, permits, at);
      case VALIDATING -> Validation.next(situation, at);
      case FAILED -> Failures.next(situation, at);
      default -> Withdrawal.anew(situation, at);
    };
  }

  private static Progress withoutPool(Situation situation, Progress at) {
    if (at.reach() != Reach.CHANGED) {
      return Withdrawal.giveBack(situation, at);
    }
    return at.step() == Step.FAILED
        ? at
        : at.suspended(situation.assignment().problem().orElseThrow());
  }

  private static Progress inSilence(Situation situation, Progress at, Blocker silence) {
    if (at.step() == Step.FAILED) {
      return at;
    }
    // A node that is up, but whose agent never reports, has not come through.
    return at.step() == Step.VALIDATING && situation.node().reachable()
        ? Validation.next(situation, at)
        : at.suspended(silence);
  }
}
