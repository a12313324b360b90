package io.npukit.bridge.dra;

import io.npukit.dcmi.PhysicalId;
import java.util.Map;
import java.util.Optional;

/**
 * What the slices tell beside the snapshot, as far as it has been read.
 *
 * @param ddrMegabytes for the chips that have no HBM
 * @param pcieRoots such as {@code pci0000:00}
 */
record Hardware(
    Optional<String> driverVersion,
    Map<PhysicalId, Long> ddrMegabytes,
    Map<PhysicalId, String> pcieRoots) {
  static final Hardware UNKNOWN = new Hardware(Optional.empty(), Map.of(), Map.of());

  Hardware {
    ddrMegabytes = Map.copyOf(ddrMegabytes);
    pcieRoots = Map.copyOf(pcieRoots);
  }
}
