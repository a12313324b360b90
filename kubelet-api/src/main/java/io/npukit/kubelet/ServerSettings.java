package io.npukit.kubelet;

import java.nio.file.Path;
import java.time.Duration;

/** What one server was built with. */
record ServerSettings(
    String resourceName,
    String socketName,
    DevicePlugin plugin,
    Path folder,
    Duration callDeadline,
    Timing timing) {
  Path socket() {
    return folder.resolve(socketName);
  }

  Path kubeletSocket() {
    return folder.resolve(KubeletPaths.REGISTRATION_SOCKET);
  }
}
