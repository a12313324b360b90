package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Step;
import java.util.Optional;

/** The ways out of {@link Step#FAILED}. None installs or reboots again unless an admin acts. */
final class Failures {
  static final String DRIVER_NOT_READY = "DriverNotReady";
  static final String REBOOT_TIMED_OUT = "RebootTimedOut";
  static final String CANNOT_REBOOT = "CannotReboot";

  private static final String NOTE = " It cannot go on yet: ";

  private Failures() {}

  /** Says beside the failure why what an admin has asked for since does not begin. */
  static Progress noting(Progress at, Optional<Blocker> hindrance) {
    String note = hindrance.map(blocker -> NOTE + blocker.message()).orElse("");
    return at.blocked(
        at.blockedBy()
            .map(
                failure ->
                    new Blocker(
                        failure.reason(),
                        failure.message().replaceFirst("(?s)" + NOTE + ".*", "") + note)));
  }

  static Progress next(Situation situation, Progress recorded) {
    Progress at = noting(recorded, Optional.empty());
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
      boolean needless = cured || (!at.isRecovery() && (outdated || situation.isSkipped()));
      // A retry that is left over would have the driver of a failing node reinstalled.
      return needless || at.isAskedToRetry(situation)
          ? Withdrawal.giveBack(
              situation,
              operation.purpose() == Operation.Purpose.REINSTALL ? at : at.havingRetried(situation))
          : at;
    } else if (outdated || at.isAskedToRetry(situation)) {
      return Withdrawal.anew(situation, at);
    }
    boolean cameLate =
        switch (at.blockedBy().map(Blocker::reason).orElse("")) {
          case DRIVER_NOT_READY -> Validation.problemOfHost(situation, operation).isEmpty();
          case REBOOT_TIMED_OUT, CANNOT_REBOOT -> !host.bootId().equals(operation.bootId());
          default -> false;
        };
    return cameLate ? at.entering(Step.VALIDATING) : at;
  }
}
