package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Operation.Purpose;
import io.npukit.operator.api.Operation.Reach;
import io.npukit.operator.api.Step;
import java.util.Optional;

/** What becomes of an operation whose reason has gone. An install under way is never left. */
final class Withdrawal {
  private Withdrawal() {}

  /** Returns the next state if the operation is not to go on as it is. */
  static Optional<Progress> of(Situation situation, Permits permits, Progress at) {
    Operation operation = at.operation().orElseThrow();
    if (at.step() == Step.FAILED || (at.step() == Step.INSTALLING && !isStalled(situation, at))) {
      return Optional.empty();
    } else if (at.isRecovery()) {
      return at.step() == Step.VALIDATING ? Optional.empty() : ofRecovery(situation, permits, at);
    }
    boolean outdated = !operation.driver().equals(situation.target().driver());
    if (at.reach() != Reach.CHANGED) {
      return outdated || isNeedless(situation, permits, at)
          ? Optional.of(giveBack(situation, at))
          : Optional.empty();
    }
    Optional<Blocker> hindrance = situation.hindrance();
    if (hindrance.isEmpty()) {
      return outdated ? Optional.of(anew(situation, at)) : Optional.empty();
    }
    // What is installed is seen through to its validation, but no install begins.
    return at.step().compareTo(Step.INSTALLING) < 0
            || (at.step() == Step.INSTALLING
                && !Orders.isGiven(situation, at, NpuNode.Action.INSTALL))
        ? Optional.of(at.suspended(hindrance.get()))
        : Optional.empty();
  }

  /** Ends an operation that has changed nothing. */
  static Progress giveBack(Situation situation, Progress at) {
    return at.reach() == Reach.NONE && !situation.node().ourCordon()
        ? Rest.next(situation, at.withoutOperation())
        : at.entering(Step.UNCORDONING);
  }

  /** Replaces an operation by the one that the node needs now. */
  static Progress anew(Situation situation, Progress at) {
    if (at.reach() != Reach.CHANGED) {
      return giveBack(situation, at);
    }
    HostReport host = situation.host().orElseThrow();
    Target target = situation.target();
    Optional<Blocker> hindrance = situation.hindrance();
    if (at.isRecovery() && (target.isOnDisk(host) || hindrance.isPresent())) {
      return Health.needsRecovery(situation, host)
          ? Operations.recovery(situation, at)
          : Operations.validation(situation, at);
    } else if (!target.isManaged()) {
      return Operations.validation(situation, at);
    } else if (hindrance.isPresent()) {
      return at.step() == Step.FAILED
          ? Failures.noting(at, hindrance)
          : at.suspended(hindrance.get());
    }
    boolean reinstall = at.operation().orElseThrow().purpose() == Purpose.REINSTALL;
    return Operations.upgrade(situation, at, reinstall ? Purpose.REINSTALL : Purpose.UPGRADE);
  }

  private static boolean isNeedless(Situation situation, Permits permits, Progress at) {
    HostReport host = situation.host().orElseThrow();
    boolean stopped = situation.pool().upgrade().paused() || permits.rolloutFailed();
    if (situation.hindrance().isPresent() || (stopped && at.reach() == Reach.CORDONED)) {
      return true;
    } else if (at.operation().orElseThrow().purpose() == Purpose.REINSTALL) {
      return situation.target().isOnDisk(host) && host.probe().passed();
    }
    // A node does not wait for its chips' recovery until its turn in a rollout comes.
    return situation.target().isOnDisk(host)
        || (at.reach() == Reach.NONE
            && Health.needsRecovery(situation, host)
            && !permits.recoveryHalted());
  }

  private static Optional<Progress> ofRecovery(Situation situation, Permits permits, Progress at) {
    HostReport host = situation.host().orElseThrow();
    boolean rebooted = !at.operation().orElseThrow().bootId().equals(host.bootId());
    if (!rebooted && Health.isFailing(situation, host) && situation.frozen().isEmpty()) {
      // What the failing nodes have in common may be the driver that an admin is rolling back.
      return permits.recoveryHalted() && situation.isUpgradable(host)
          ? Optional.of(Operations.upgrade(situation, at, Purpose.UPGRADE))
          : Optional.empty();
    }
    return Optional.of(
        at.reach() == Reach.CHANGED || (rebooted && at.reach() == Reach.CORDONED)
            ? at.reaching(Reach.CHANGED).entering(Step.VALIDATING)
            : giveBack(situation, at));
  }

  private static boolean isStalled(Situation situation, Progress at) {
    return !Orders.isGiven(situation, at, NpuNode.Action.INSTALL)
        || Orders.outcome(situation, at, NpuNode.Action.INSTALL)
            .filter(outcome -> outcome.result() == HostReport.Result.BLOCKED)
            .isPresent();
  }
}
