package io.npukit.plugin.control;

import java.util.Map;

/** How the plugin comes to a new process image, which alone unloads or reloads the driver. */
public enum Restart {
  /** It executes itself again, under the same PID. */
  IN_PLACE,
  /** It exits, for the kubelet to start a container with fresh mounts. */
  NEW_CONTAINER;

  /** Returns the way to a process that is paused, or is not. */
  public static Restart toBecome(boolean paused, boolean inPod) {
    return !paused && inPod ? NEW_CONTAINER : IN_PLACE;
  }

  /** Returns whether a process with this environment runs in a pod. */
  public static boolean isInPod(Map<String, String> environment) {
    return !environment.getOrDefault("KUBERNETES_SERVICE_HOST", "").isEmpty();
  }
}
