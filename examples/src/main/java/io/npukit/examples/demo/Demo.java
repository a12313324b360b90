package io.npukit.examples.demo;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeoutException;

/** Starts the packaged plugin on a simulated server, and takes it through a working day. */
public final class Demo {
  private Demo() {}

  /** Takes the path of the plugin's launcher, then {@code --terminal} if a person is watching. */
  public static void main(String[] args) throws InterruptedException {
    boolean terminal = args.length == 2 && args[1].equals("--terminal");
    if (args.length != 1 && !terminal) {
      System.err.println("Usage: Demo LAUNCHER [--terminal]. scripts/demo supplies both.");
      System.exit(2);
    }
    Screen screen =
        Screen.of(System.out, terminal, System.getenv(), System.getProperty("native.encoding", ""));
    SimulatedServer server = new SimulatedServer(Path.of(args[0]));
    // Runs at every kind of exit, Ctrl-C included.
    Runtime.getRuntime().addShutdownHook(new Thread(server::close));
    try {
      new Story(server, screen).tell();
    } catch (IOException | TimeoutException | RuntimeException e) {
      if (!server.isClosed()) {
        System.err.println("\nThe demo failed: " + e.getMessage());
        System.err.println(server.pluginOutput());
        System.exit(1);
      }
    }
    server.close();
  }
}
