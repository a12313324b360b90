package io.npukit.operator.agent.probe;

import io.npukit.operator.agent.memory.Memory;
import io.npukit.operator.api.Checked;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.HostReport.Installed;
import io.npukit.operator.api.HostReport.Probe;
import java.time.Duration;
import java.time.Instant;

/** What an answer of the driver means, given what came before. */
final class ProbeRules {
  private ProbeRules() {}

  /**
   * Returns the boot without any probe of another driver than this one, or of an earlier install.
   */
  static Memory.Boot about(Memory.Boot boot, Installed driver) {
    String subject = driver.version() + " in " + driver.root();
    return boot.probed().equals(subject)
        ? boot
        : boot.withProbe(Codec.defaults(Probe.class), subject, 0);
  }

  /** Returns the boot of a host without a driver. That is no failure: no reboot would heal it. */
  static Memory.Boot withoutDriver(Memory.Boot boot) {
    return boot.withProbe(new Probe(false, "", 0, 0, false, "No driver is installed."), "", 0);
  }

  /** Returns the boot after a question that never reached the driver. No reboot would heal that. */
  static Memory.Boot unasked(Memory.Boot boot, String cause) {
    Probe before = boot.probe();
    return boot.withProbe(
        new Probe(
            false,
            before.version(),
            0,
            0,
            before.passedThisBoot(),
            "The chips could not be asked. " + cause),
        boot.probed(),
        0);
  }

  /** Returns the boot after an answer to a question that was put at {@code asked}. */
  static Memory.Boot after(
      Memory.Boot boot,
      Checked answer,
      Installed driver,
      int chipsOnBus,
      Instant asked,
      Duration period) {
    String problem = answer.problem();
    if (problem.isEmpty() && answer.chips() < Math.max(1, chipsOnBus)) {
      problem = "%d chips answer, and the PCI bus has %d.".formatted(answer.chips(), chipsOnBus);
    }
    // A library may only repeat version.info, which an install changes before the reboot.
    String version =
        boot.oldDriver().isPresent() && answer.version().equalsIgnoreCase(driver.version())
            ? boot.oldDriver().get().version()
            : answer.version();
    if (problem.isEmpty()) {
      return boot.withProbe(
          new Probe(true, version, answer.chips(), 0, true, ""), boot.probed(), 0);
    }
    Probe before = boot.probe();
    long since = asked.toEpochMilli() - boot.countedAtMillis();
    boolean counts =
        before.failures() < HostReport.FAILURES_TO_ACT && Math.abs(since) >= period.toMillis();
    int failures = before.failures() + (counts ? 1 : 0);
    return boot.withProbe(
        new Probe(false, version, answer.chips(), failures, before.passedThisBoot(), problem),
        boot.probed(),
        counts ? asked.toEpochMilli() : boot.countedAtMillis());
  }
}
