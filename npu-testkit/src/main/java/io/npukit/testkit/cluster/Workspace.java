package io.npukit.testkit.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;

/**
 * A private temporary folder and the servers that run in it. Both go when it is closed or the JVM
 * dies. Thread-safe.
 */
final class Workspace implements AutoCloseable {
  // Waits for its input to close. It tries again because dying servers may still be writing.
  private static final String JANITOR =
      """
      trap '' HUP INT TERM
      read -r _
      for _ in 1 2 3 4 5; do rm -rf -- "$1" && exit; sleep 1; done
      """;

  private final Path folder;
  private final Process janitor;
  private final Deque<ChildProcess> servers = new ConcurrentLinkedDeque<>();

  Workspace(String purpose) {
    try {
      folder = Files.createTempDirectory("npukit-" + purpose + "-").toAbsolutePath();
      janitor =
          new ProcessBuilder("/bin/sh", "-c", JANITOR, "janitor", folder.toString())
              .redirectOutput(Redirect.DISCARD)
              .redirectError(Redirect.DISCARD)
              .start();
    } catch (IOException e) {
      throw new ClusterException("Cannot make a temporary folder: " + e, e);
    }
  }

  Path resolve(String name) {
    return folder.resolve(name);
  }

  Path write(String name, String text) {
    Path file = resolve(name);
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new ClusterException("Cannot write %s: %s".formatted(file, e), e);
    }
  }

  String read(String name) {
    try {
      return new String(Files.readAllBytes(resolve(name)), UTF_8);
    } catch (IOException e) {
      throw new ClusterException("Cannot read %s: %s".formatted(resolve(name), e), e);
    }
  }

  /** Prepares a command that sees none of the user's proxies, clusters or credentials. */
  ProcessBuilder isolated(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().retainAll(List.of("PATH", "TMPDIR"));
    builder.environment().put("HOME", folder.toString());
    return builder;
  }

  /** Starts a server that logs to {@code name.log}. */
  void serve(String name, List<String> command) {
    ProcessBuilder builder =
        isolated(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(resolve(name + ".log").toFile()));
    servers.push(ChildProcess.start(name, builder));
  }

  /** Kills the server of that name, if it runs. */
  synchronized void stop(String name) {
    List<ChildProcess> named = servers.stream().filter(each -> each.name().equals(name)).toList();
    servers.removeAll(named);
    named.forEach(ChildProcess::close);
  }

  /** Sends a signal to the server of that name, if it runs. */
  synchronized void signal(String name, String signal) {
    servers.stream().filter(each -> each.name().equals(name)).forEach(each -> each.signal(signal));
  }

  /** Polls until the condition holds; gives up at once if a server has ended. */
  void await(String what, Duration timeout, Duration interval, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      servers.forEach(ChildProcess::requireAlive);
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) > 0) {
        throw new ClusterException(
            "Waited %d s in vain for %s.".formatted(timeout.toSeconds(), what));
      }
      try {
        Thread.sleep(interval.toMillis());
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ClusterException("Interrupted while waiting for " + what, e);
      }
    }
  }

  String logTails() {
    return LogTails.under(folder);
  }

  ClusterException withLogTails(RuntimeException failure) {
    return new ClusterException(failure.getMessage() + "\n" + logTails(), failure);
  }

  @Override
  public synchronized void close() {
    while (!servers.isEmpty()) {
      servers.pop().close();
    }
    try {
      janitor.getOutputStream().close();
    } catch (IOException e) {
      throw new ClusterException("Cannot remove %s: %s".formatted(folder, e), e);
    }
    janitor.onExit().join();
  }
}
