package io.npukit.e2e;

import io.npukit.testkit.cluster.CommandResult;
import io.npukit.testkit.plugin.PluginProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;

/** Runs a program to its end. */
public final class Programs {
  /** A build of the whole project is among them. */
  private static final Duration PATIENCE = Duration.ofMinutes(20);

  private Programs() {}

  public static CommandResult run(List<String> command, Map<String, String> environment) {
    try (PluginProcess process = PluginProcess.start(command, environment)) {
      return new CommandResult(process.awaitExit(PATIENCE), process.output());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (TimeoutException e) {
      throw new AssertionError(command + " does not end", e);
    }
  }
}
