package io.npukit.operator.decide;

import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Operation;
import io.npukit.operator.api.Operation.Purpose;
import io.npukit.operator.api.Step;
import java.util.Optional;

/** Begins operations. One that replaces another holds the node as far as that did. */
final class Operations {
  private Operations() {}

  static Progress upgrade(Situation situation, Progress at, Purpose purpose) {
    return begin(situation, at, purpose, situation.target().driver()).entering(Step.PREPARING);
  }

  static Progress recovery(Situation situation, Progress at) {
    Progress begun = begin(situation, at, Purpose.RECOVERY, installed(situation));
    return Reboots.announce(situation, begun).entering(Step.QUEUED);
  }

  /** For a node that is held, and on which there is nothing to install or reboot. */
  static Progress validation(Situation situation, Progress at) {
    return at.isRecovery()
        ? begin(situation, at, Purpose.RECOVERY, installed(situation)).entering(Step.VALIDATING)
        : begin(situation, at, Purpose.UPGRADE, situation.target().driver())
            .entering(Step.VALIDATING);
  }

  private static Progress begin(Situation situation, Progress at, Purpose purpose, Driver driver) {
    HostReport host = situation.host().orElseThrow();
    // A chip that fell off the bus on the way is still missed, until an admin says otherwise.
    int before = at.isAskedToRetry(situation) ? 0 : at.operation().map(Operation::chips).orElse(0);
    int chips = Math.max(before, Math.max(host.machine().chips(), host.probe().chips()));
    Progress counted = at.countingOperation().havingRetried(situation);
    String id = Texts.digest(situation.record().metadata().uid(), counted.history().operations());
    return counted.with(new Operation(id, purpose, driver, chips, at.reach(), "", ""));
  }

  private static Driver installed(Situation situation) {
    Driver wanted = situation.target().driver();
    Optional<HostReport.Installed> installed = situation.host().flatMap(HostReport::installed);
    String version = installed.map(HostReport.Installed::version).orElse(wanted.version());
    return new Driver(
        wanted.mode(), version, Optional.empty(), "", Optional.empty(), wanted.installForAll());
  }
}
