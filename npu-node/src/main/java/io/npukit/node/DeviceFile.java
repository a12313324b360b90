package io.npukit.node;

import io.npukit.dcmi.PhysicalId;

/**
 * A device node that a container gets.
 *
 * @param containerPath where the container sees it
 * @param hostPath its true path on the host
 */
public record DeviceFile(String containerPath, String hostPath) {
  /** Returns the chip's own node, {@code /dev/davinciN}. */
  public static DeviceFile of(PhysicalId chip) {
    String path = "/dev/davinci" + chip.value();
    return new DeviceFile(path, path);
  }
}
