package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Mode;
import io.npukit.operator.api.NpuPool;
import java.util.Optional;

/**
 * The driver that a pool wants on one node.
 *
 * @param missing why the driver lacks a source that it needs
 */
public record Target(Driver driver, Optional<Blocker> missing) {
  static Target none() {
    return new Target(Codec.defaults(Driver.class), Optional.empty());
  }

  /** Without a report from the node there are no packages to choose, and none is missing yet. */
  static Target of(NpuPool.PoolDriver wanted, Optional<Packages> packages) {
    Optional<Packages> chooser = packages.filter(any -> wanted.mode() != Mode.PREINSTALLED);
    NpuPool.Firmware firmware = wanted.firmware();
    Optional<Packages.Choice> driverChoice =
        chooser.map(
            each ->
                each.choose(
                    "spec.driver.packages", wanted.packages(), wanted.image(), wanted.version()));
    // An image has the firmware beside the driver, and so under the driver's version.
    Optional<Packages.Choice> firmwareChoice =
        chooser
            .filter(any -> !firmware.version().isEmpty())
            .map(
                each ->
                    each.choose(
                        "spec.driver.firmware.packages",
                        firmware.packages(),
                        Packages.tagged(wanted.image()).replace("{version}", wanted.version()),
                        firmware.version()));
    return new Target(
        new Driver(
            wanted.mode(),
            wanted.version(),
            driverChoice.flatMap(Packages.Choice::found),
            firmware.version(),
            firmwareChoice.flatMap(Packages.Choice::found),
            wanted.installForAll()),
        driverChoice
            .flatMap(Packages.Choice::missing)
            .or(() -> firmwareChoice.flatMap(Packages.Choice::missing)));
  }

  /** Tells whether the operator installs this driver. */
  public boolean isManaged() {
    return driver.mode() != Mode.PREINSTALLED;
  }

  /**
   * Tells whether the host has the driver on disk. Where a package comes from plays no part, so a
   * new mirror or checksum drains no node.
   */
  public boolean isOnDisk(HostReport host) {
    return host.installed()
        .filter(installed -> fits(driver.version(), installed.version()))
        .filter(installed -> fits(driver.firmwareVersion(), installed.firmwareVersion()))
        .filter(installed -> !isManaged() || installed.mode() == driver.mode())
        .filter(installed -> fitsKernel(installed, host))
        .isPresent();
  }

  /** Says why this mode may not replace what the host has. */
  Optional<Blocker> conflictWith(HostReport host) {
    return host.installed()
        .filter(installed -> isManaged() && installed.mode() != driver.mode())
        .map(
            installed ->
                new Blocker(
                    "ModeConflict",
                    "The pool's mode is %s, but the node has a %s driver in %s. Remove that by hand"
                            .formatted(
                                Codec.word(driver.mode()),
                                installed.mode() == Mode.PRECOMPILED ? "precompiled" : ".run",
                                installed.root())
                        + " and reboot, or change the mode."));
  }

  static boolean fitsKernel(HostReport.Installed installed, HostReport host) {
    return installed.mode() != Mode.PRECOMPILED
        || installed.kernel().equals(host.machine().kernel());
  }

  /** The vendor writes both {@code RC1} and {@code rc1}. */
  static boolean fits(String wantedVersion, String version) {
    return wantedVersion.isEmpty() || wantedVersion.equalsIgnoreCase(version);
  }
}
