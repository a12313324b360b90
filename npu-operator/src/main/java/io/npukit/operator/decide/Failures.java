package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;

/** The ways out of {@link Step#FAILED}. None installs or reboots again unless an admin acts. */
final class Failures {
  static final String DRIVER_NOT_READY = "DriverNotReady";
  static final String REBOOT_TIMED_OUT = "RebootTimedOut";

  private Failures() {}

  static Progress next(Situation situation, Progress at) {
    Operation operation = at.operation().orElseThrow();
    HostReport host = situation.host().orElseThrow();
    boolean outdated =
        at.isRecovery()
            ? !situation.target().isOnDisk(host) && situation.hindrance().isEmpty()
            : !operation.driver().equals(situation.target().driver());
    if (at.reach() != Operation.Reach.CHANGED) {
      boolean cured =
          operation.purpose() == Operation.Purpose.UPGRADE
              ? situation.target().isOnDisk(host)
              : host.probe().passed();
      // A recovery would begin again before any upgrade, and wait for the same pods.
      return cured || at.isAskedToRetry(situation) || (outdated && !at.isRecovery())
          ? Withdrawal.giveBack(situation, at)
          : at;
    } else if (outdated || at.isAskedToRetry(situation)) {
      return Withdrawal.anew(situation, at);
    }
    boolean cameLate =
        switch (at.blockedBy().map(Blocker::reason).orElse("")) {
          case DRIVER_NOT_READY -> Validation.problemOfHost(situation, operation).isEmpty();
          case REBOOT_TIMED_OUT -> !host.bootId().equals(operation.bootId());
          default -> false;
        };
    return cameLate ? at.entering(Step.VALIDATING) : at;
  }
}
