package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/**
 * Where the kubelet keeps its sockets, as this process sees them.
 *
 * @param devicePlugins the folder with {@code kubelet.sock}, the plugins' sockets and the
 *     checkpoint
 * @param podResourcesSocket the pod resources socket, which follows the kubelet's {@code
 *     --root-dir}
 * @param rootDir the kubelet's {@code --root-dir}, with {@code plugins}, {@code plugins_registry}
 *     and the DRA checkpoint
 * @param rootDirOnHost the same folder as the kubelet sees it
 */
public record KubeletPaths(
    Path devicePlugins, Path podResourcesSocket, Path rootDir, Path rootDirOnHost) {
  static final String REGISTRATION_SOCKET = "kubelet.sock";
  static final String CHECKPOINT = "kubelet_internal_checkpoint";

  public KubeletPaths {
    requireNonNull(devicePlugins, "devicePlugins");
    requireNonNull(podResourcesSocket, "podResourcesSocket");
    requireNonNull(rootDir, "rootDir");
    Checks.absolutePath("The kubelet's folder on the host", rootDirOnHost.toString());
  }

  /** Returns the standard paths on a host whose root folder is visible at {@code hostRoot}. */
  public static KubeletPaths under(Path hostRoot) {
    Path kubelet = hostRoot.resolve("var/lib/kubelet");
    return new KubeletPaths(
        kubelet.resolve("device-plugins"),
        kubelet.resolve("pod-resources/kubelet.sock"),
        kubelet,
        Path.of("/var/lib/kubelet"));
  }

  /** Returns the file that {@link KubeletCheckpoint} reads. */
  public Path checkpoint() {
    return devicePlugins.resolve(CHECKPOINT);
  }

  /** Returns the file that {@link DraCheckpoint} reads. */
  public Path draCheckpoint() {
    return rootDir.resolve("dra_manager_state");
  }

  /** Returns the socket on which a DRA driver serves the kubelet. */
  public Path draSocket(String driver) {
    return rootDir.resolve("plugins").resolve(driver).resolve("dra.sock");
  }

  /** Returns the folder in which the kubelet looks for DRA drivers. */
  public Path pluginRegistry() {
    return rootDir.resolve("plugins_registry");
  }
}
