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
 */
public record KubeletPaths(Path devicePlugins, Path podResourcesSocket) {
  static final String REGISTRATION_SOCKET = "kubelet.sock";
  static final String CHECKPOINT = "kubelet_internal_checkpoint";

  public KubeletPaths {
    requireNonNull(devicePlugins, "devicePlugins");
    requireNonNull(podResourcesSocket, "podResourcesSocket");
  }

  /** Returns the standard paths on a host whose root folder is visible at {@code hostRoot}. */
  public static KubeletPaths under(Path hostRoot) {
    Path kubelet = hostRoot.resolve("var/lib/kubelet");
    return new KubeletPaths(
        kubelet.resolve("device-plugins"), kubelet.resolve("pod-resources/kubelet.sock"));
  }

  /** Returns the file that {@link KubeletCheckpoint} reads. */
  public Path checkpoint() {
    return devicePlugins.resolve(CHECKPOINT);
  }
}
