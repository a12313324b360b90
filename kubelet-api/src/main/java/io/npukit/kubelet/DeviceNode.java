package io.npukit.kubelet;

/**
 * A device file of the host that a container may open.
 *
 * @param containerPath the absolute path in the container
 * @param hostPath the absolute path on the host
 * @param permissions one or more of {@code r} (read), {@code w} (write) and {@code m} (mknod)
 */
public record DeviceNode(String containerPath, String hostPath, String permissions) {
  public DeviceNode {
    Checks.absolutePath("A device node's container path", containerPath);
    Checks.absolutePath("A device node's host path", hostPath);
    Checks.permissions(permissions);
  }
}
