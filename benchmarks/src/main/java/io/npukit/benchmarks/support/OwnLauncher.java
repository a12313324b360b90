package io.npukit.benchmarks.support;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The packaged programs of the checkout that this jar was built in. */
public final class OwnLauncher {
  private OwnLauncher() {}

  /** Returns the command that runs the plugin on a host root and a simulated driver. */
  public static List<String> command(String hostRoot, SimulatedLibrary driver)
      throws IOException, URISyntaxException {
    return List.of(
        built("distribution/target/npukit/bin/device-plugin").toString(),
        "-hostRoot=" + hostRoot,
        "-trustOwner=" + driver.owner());
  }

  /** Returns a file or a folder of that checkout. */
  public static Path built(String path) throws IOException, URISyntaxException {
    Path jar =
        Path.of(OwnLauncher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path file = jar.resolveSibling("../..").resolve(path).normalize();
    if (!Files.exists(file)) {
      throw new IOException(file + " is missing. Build it with mvn -DskipTests package.");
    }
    return file;
  }
}
