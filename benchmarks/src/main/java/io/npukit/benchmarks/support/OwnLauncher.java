package io.npukit.benchmarks.support;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;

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

  /** Waits until a plugin that was given the port 0 for its metrics tells which it has. */
  public static int metricsPort(PluginProcess plugin)
      throws InterruptedException, TimeoutException {
    String line = plugin.awaitLine("are served on port", Duration.ofMinutes(1));
    return Integer.parseInt(line.replaceFirst(".* port (\\d+)\\.$", "$1"));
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
