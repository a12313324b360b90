package io.npukit.benchmarks.support;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The packaged plugin of the checkout that this jar was built in. */
public final class OwnLauncher {
  private OwnLauncher() {}

  /** Returns the command that runs it on a host root and a simulated driver. */
  public static List<String> command(String hostRoot, SimulatedLibrary driver)
      throws IOException, URISyntaxException {
    Path jar =
        Path.of(OwnLauncher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path launcher =
        jar.resolveSibling("../../distribution/target/npukit/bin/device-plugin").normalize();
    if (!Files.isExecutable(launcher)) {
      throw new IOException(launcher + " is missing. Build it with mvn -DskipTests package.");
    }
    return List.of(launcher.toString(), "-hostRoot=" + hostRoot, "-trustOwner=" + driver.owner());
  }
}
