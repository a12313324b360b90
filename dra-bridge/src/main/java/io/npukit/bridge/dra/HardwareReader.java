package io.npukit.bridge.dra;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Telemetry;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Asks the driver and sysfs for what is still missing. One thread reads; any may look. */
final class HardwareReader {
  private static final Pattern PCIE_ROOT = Pattern.compile("pci[0-9a-f]{4,8}:[0-9a-f]{2}");

  private final LiveNode node;
  private final Path pciDevices;
  private final Set<PhysicalId> withoutDdr = new HashSet<>();
  private volatile Optional<Hardware> known = Optional.empty();

  HardwareReader(LiveNode node, Path hostRoot) {
    this.node = node;
    this.pciDevices = hostRoot.resolve("sys/bus/pci/devices");
  }

  /** Returns empty until the surveyed node has been asked about everything once. */
  Optional<Hardware> known() {
    return known;
  }

  /** Returns whether it has learned anything. It waits for the driver, within its deadlines. */
  boolean read() {
    NodeSnapshot now = node.snapshot();
    if (!now.surveyed()) {
      return false;
    }
    Hardware before = known.orElse(Hardware.UNKNOWN);
    Map<PhysicalId, Long> ddr = new HashMap<>(before.ddrMegabytes());
    Map<PhysicalId, String> roots = new HashMap<>(before.pcieRoots());
    for (ChipStatus chip : now.chips()) {
      if (lacksHbm(chip) && chip.answering() && !ddr.containsKey(chip.id())) {
        readDdr(chip.id()).ifPresent(size -> ddr.put(chip.id(), size));
      }
      if (!roots.containsKey(chip.id())) {
        chip.chip()
            .pciAddress()
            .flatMap(this::pcieRoot)
            .ifPresent(root -> roots.put(chip.id(), root));
      }
    }
    Optional<String> version =
        before
            .driverVersion()
            .or(
                () ->
                    node.telemetry().host().flatMap(driver -> driver.driverVersion().toOptional()));
    Optional<Hardware> next = Optional.of(new Hardware(version, ddr, roots));
    boolean learned = !next.equals(known);
    known = next;
    return learned;
  }

  private static boolean lacksHbm(ChipStatus chip) {
    return chip.chip()
        .family()
        .filter(Set.of(Family.ASCEND_310, Family.ASCEND_310B, Family.ASCEND_310P)::contains)
        .isPresent();
  }

  private Optional<Long> readDdr(PhysicalId id) {
    if (withoutDdr.contains(id)) {
      return Optional.empty();
    }
    Optional<Reading<Telemetry.Ddr>> reading =
        node.telemetry().read(id, (driver, chip) -> driver.ddr(chip.address()));
    if (reading.filter(Reading.Unsupported.class::isInstance).isPresent()) {
      withoutDdr.add(id);
    }
    return reading.flatMap(Reading::toOptional).map(Telemetry.Ddr::totalMegabytes);
  }

  /** The device's entry is a link to its place under its root complex. */
  private Optional<String> pcieRoot(String address) {
    try {
      for (Path step : Files.readSymbolicLink(pciDevices.resolve(address))) {
        if (PCIE_ROOT.matcher(step.toString()).matches()) {
          return Optional.of(step.toString());
        }
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
