package io.npukit.kubelet;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;

/**
 * What one DRA server was built with.
 *
 * @param callDeadline for all claims of one call
 * @param healthPeriod between health reports when nothing changes
 */
record DraSettings(
    KubeletPaths paths,
    String driver,
    DraPlugin plugin,
    Duration callDeadline,
    Duration healthPeriod,
    Timing timing) {
  Path serviceSocket() {
    return paths.draSocket(driver);
  }

  /** Returns the service's socket as the kubelet sees it. */
  Path endpoint() {
    return paths.rootDirOnHost().resolve(paths.rootDir().relativize(serviceSocket()));
  }

  Path serviceFolder() {
    return requireNonNull(serviceSocket().getParent());
  }

  Path registrationSocket() {
    return paths.pluginRegistry().resolve(driver + "-reg.sock");
  }
}
