package io.npukit.operator.agent;

import io.npukit.operator.api.Names;
import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * Keeps {@link Names#DRIVER_LINK}. It is relative, so that it holds under any mount of the host.
 */
final class DriverLink {
  private DriverLink() {}

  static void point(HostTree files, String driverRoot) throws IOException {
    Path link = files.entry(Names.DRIVER_LINK);
    if (Files.isDirectory(link, LinkOption.NOFOLLOW_LINKS)) {
      // A container runtime makes a missing mount source. This fails unless the folder is empty.
      Files.delete(link);
    }
    files.link(
        Names.DRIVER_LINK, files.resolve(Names.AGENT_FOLDER).relativize(files.resolve(driverRoot)));
  }
}
