package io.npukit.plugin.control;

/** How the plugin comes to a new process image, which alone unloads or reloads the driver. */
public enum Restart {
  /** It executes itself again, under the same PID. */
  IN_PLACE,
  /** It exits, for the kubelet to start a container with fresh mounts. */
  NEW_CONTAINER
}
