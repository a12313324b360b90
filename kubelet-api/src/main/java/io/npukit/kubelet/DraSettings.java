package io.npukit.kubelet;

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
    return serviceSocketUnder(paths.rootDir());
  }

  /** Returns the service's socket as the kubelet sees it. */
  Path endpoint() {
    return serviceSocketUnder(paths.rootDirOnHost());
  }

  Path serviceFolder() {
    return paths.rootDir().resolve("plugins").resolve(driver);
  }

  Path registrationSocket() {
    return paths.pluginRegistry().resolve(driver + "-reg.sock");
  }

  private Path serviceSocketUnder(Path rootDir) {
    return rootDir.resolve(paths.rootDir().relativize(serviceFolder())).resolve("dra.sock");
  }
}
