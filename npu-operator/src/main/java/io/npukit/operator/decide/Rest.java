package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Operation.Purpose;
import io.npukit.operator.api.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A node that has no operation: whether it needs one, and if not, where it stands. */
final class Rest {
  private Rest() {}

  static Progress next(Situation situation, Progress at) {
    if (situation.assignment().pool().isEmpty()) {
      return at.entering(Step.UNMANAGED).blocked(situation.assignment().problem());
    }
    Optional<Blocker> silence = situation.silence();
    if (silence.isPresent()) {
      boolean known = !situation.node().reachable() && at.step() != Step.UNMANAGED;
      return at.entering(known ? at.step() : Step.PENDING).blocked(silence);
    }
    HostReport host = situation.host().orElseThrow();
    return operation(situation, at, host)
        .orElseGet(() -> standing(situation, at.havingRetried(situation), host));
  }

  private static Optional<Progress> operation(Situation situation, Progress at, HostReport host) {
    Target target = situation.target();
    if (situation.node().ourCordon()) {
      // The NPUNode was deleted during an operation, which may have changed the node.
      Operation lost =
          new Operation(
              Texts.digest(situation.record().metadata().uid()),
              Purpose.UPGRADE,
              target.driver(),
              0,
              Operation.Reach.CHANGED,
              "",
              "");
      return Optional.of(Withdrawal.anew(situation, at.with(lost).entering(Step.PREPARING)));
    }
    boolean mayInstall = target.isManaged() && situation.hindrance().isEmpty();
    if (mayInstall && at.isAskedToRetry(situation) && !host.probe().passed()) {
      return Optional.of(Operations.upgrade(situation, at, Purpose.REINSTALL));
    } else if (Health.needsRecovery(situation, host)) {
      return Optional.of(Operations.recovery(situation, at));
    } else if (situation.isUpgradable(host)) {
      return Optional.of(Operations.upgrade(situation, at, Purpose.UPGRADE));
    }
    return Optional.empty();
  }

  private static Progress standing(Situation situation, Progress at, HostReport host) {
    Progress blocked = at.entering(Step.BLOCKED);
    Target target = situation.target();
    if (!target.isOnDisk(host)) {
      return blocked.blocked(
          target.isManaged() ? situation.hindrance() : Optional.of(notPreinstalled(target, host)));
    }
    Optional<Blocker> problem = Health.problem(host);
    if (problem.isPresent()) {
      Progress waiting = at.entering(Step.WAITING_FOR_DRIVER).blocked(problem);
      Optional<Instant> graceEnd = Health.graceEnd(situation, host);
      if (graceEnd.isPresent()) {
        return waiting.timed(graceEnd.get(), Duration.ZERO);
      }
      return host.probe().failures() < HostReport.FAILURES_TO_ACT
          ? waiting
          : blocked.blocked(withRemedy(problem.get(), target));
    }
    String onDisk = host.installed().orElseThrow().version();
    if (!Target.fits(onDisk, host.probe().version())) {
      return blocked.blocked(
          new Blocker(
              "RebootPending",
              "The driver on disk is %s, but %s is loaded. Drain the node and reboot it."
                  .formatted(onDisk, host.probe().version())));
    }
    return at.entering(Step.READY);
  }

  private static Blocker notPreinstalled(Target target, HostReport host) {
    String remedy = " Install it on the host, or choose a mode that does.";
    return host.installed()
        .map(
            installed ->
                new Blocker(
                    "VersionMismatch",
                    "The node has driver %s, which does not fit the pool's %s or the kernel."
                            .formatted(installed.version(), target.driver().version())
                        + remedy))
        .orElseGet(() -> new Blocker("NoDriver", "The node has no Ascend driver." + remedy));
  }

  private static Blocker withRemedy(Blocker problem, Target target) {
    return problem.adding(
        target.isManaged()
            ? "Reboot the node, or give the NPUNode's annotation %s a new value to reinstall."
                .formatted(Names.RETRY)
            : "Repair the driver on the host.");
  }
}
