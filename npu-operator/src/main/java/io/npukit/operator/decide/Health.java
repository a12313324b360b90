package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.NpuPool;
import java.time.Instant;
import java.util.Optional;

/** What the agent's probe says of the driver that is on disk. */
final class Health {
  private Health() {}

  /** Says why the driver does not work. */
  static Optional<Blocker> problem(HostReport host) {
    HostReport.Probe probe = host.probe();
    if (host.installed().isEmpty()) {
      return Optional.of(new Blocker("NoDriver", "The node has no Ascend driver."));
    } else if (!probe.passed()) {
      return Optional.of(
          new Blocker(
              "ChipsNotAnswering",
              "%d of %d chips answer. %s"
                  .formatted(probe.chips(), host.machine().chips(), Texts.quoted(probe.problem()))
                  .strip()));
    }
    return Optional.empty();
  }

  /** Returns until when a driver that has not worked since the boot may still come up. */
  static Optional<Instant> graceEnd(Situation situation, HostReport host) {
    return host.bootTime()
        .filter(any -> !host.probe().passedThisBoot())
        .map(boot -> boot.plusSeconds(situation.pool().driver().readyTimeoutSeconds()))
        .filter(situation.now()::isBefore);
  }

  /** Tells whether the chips have begun to fail, in a way that the pool would reboot for. */
  static boolean isFailing(Situation situation, HostReport host) {
    return situation.target().isManaged()
        && situation.pool().recovery().policy() != NpuPool.Healing.OFF
        // No reboot brings up modules that are for another kernel.
        && host.installed().filter(installed -> Target.fitsKernel(installed, host)).isPresent()
        && situation.target().conflictWith(host).isEmpty()
        && !host.probe().passed()
        && graceEnd(situation, host).isEmpty();
  }

  static boolean needsRecovery(Situation situation, HostReport host) {
    return isFailing(situation, host)
        && host.probe().failures() >= HostReport.FAILURES_TO_ACT
        && situation.frozen().isEmpty();
  }
}
