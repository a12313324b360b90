package io.npukit.testkit.cluster;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A process that does not outlive this JVM, even if the JVM gets SIGKILL. */
final class ChildProcess implements AutoCloseable {
  // The shell becomes the program and leaves a watcher on its input, a pipe that the kernel closes
  // when the JVM dies. The watcher acts only while the program is still its parent, so it never
  // hits a process that has been given the same ID since.
  private static final String TETHER =
      """
      exec 3<&0
      (
        read -r _ <&3
        read -r _ _ _ parent _ < /proc/self/stat
        [ "$parent" = $$ ] && kill -KILL $$
      ) > /dev/null 2>&1 &
      exec "$@" < /dev/null 3<&-
      """;

  private final String name;
  private final Process process;

  private ChildProcess(String name, Process process) {
    this.name = name;
    this.process = process;
  }

  /** Starts the builder's command. Its standard input is empty. */
  static ChildProcess start(String name, ProcessBuilder builder) {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, name));
    command.addAll(builder.command());
    try {
      return new ChildProcess(name, builder.command(command).start());
    } catch (IOException e) {
      throw new ClusterException("Cannot start %s: %s".formatted(name, e.getMessage()), e);
    }
  }

  String name() {
    return name;
  }

  /** Waits for the end and returns the exit status. */
  int awaitExit(Duration timeout) {
    try {
      if (!process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new ClusterException("%s did not end in %d s.".formatted(name, timeout.toSeconds()));
      }
      return process.exitValue();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ClusterException("Interrupted while waiting for " + name, e);
    }
  }

  /** Sends a signal, such as {@code STOP}, which Java itself cannot. */
  void signal(String signal) {
    requireAlive();
    ProcessBuilder kill =
        new ProcessBuilder("/bin/sh", "-c", "kill -s %s %s".formatted(signal, process.pid()));
    try (ChildProcess sender = start("kill", kill)) {
      if (sender.awaitExit(Duration.ofMinutes(1)) != 0) {
        throw new ClusterException("Cannot send SIG%s to %s.".formatted(signal, name));
      }
    }
  }

  void requireAlive() {
    if (!process.isAlive()) {
      throw new ClusterException("%s ended with status %d.".formatted(name, process.exitValue()));
    }
  }

  /** Kills the process and its descendants. They hold nothing that is worth a clean stop. */
  @Override
  public void close() {
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
