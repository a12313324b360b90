package io.npukit.kubelet;

/**
 * A file or folder of the host that is bound into a container.
 *
 * @param containerPath the absolute path in the container
 * @param hostPath the absolute path on the host
 * @param readOnly whether the container is kept from writing to it
 */
public record Mount(String containerPath, String hostPath, boolean readOnly) {
  public Mount {
    Checks.absolutePath("A mount's container path", containerPath);
    Checks.absolutePath("A mount's host path", hostPath);
  }
}
