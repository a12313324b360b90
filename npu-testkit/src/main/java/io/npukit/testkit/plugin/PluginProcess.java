package io.npukit.testkit.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Any plugin's command, run as a child process on Linux. Thread-safe.
 *
 * <p>A child inherits ignored signals: under {@code nohup} it will not see {@link Signal#HUP}, nor
 * {@link Signal#INT} in the background of a script.
 */
public final class PluginProcess implements AutoCloseable {
  private static final int GRACE_SECONDS = 10;

  /** The signals that {@link #signal} sends, by their names without {@code SIG}. */
  public enum Signal {
    HUP,
    INT,
    QUIT,
    KILL,
    TERM,
    STOP,
    CONT
  }

  private final Process process;
  private final Transcript transcript;

  private PluginProcess(Process process) {
    this.process = process;
    this.transcript = Transcript.follow(process.getInputStream(), "plugin-output-" + process.pid());
  }

  /**
   * Starts the command, with {@code environment} laid over this process's own. The variables that
   * would lead a plugin to a real cluster are not inherited.
   */
  public static PluginProcess start(List<String> command, Map<String, String> environment)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectInput(Path.of("/dev/null").toFile());
    Set.of("NODE_NAME", "KUBECONFIG", "KUBERNETES_SERVICE_HOST")
        .forEach(builder.environment()::remove);
    builder.environment().putAll(environment);
    return new PluginProcess(builder.start());
  }

  /** Returns the child's process ID. */
  public long pid() {
    return process.pid();
  }

  /** Returns whether the child still runs. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns stdout and stderr so far, merged; only the last 20,000 lines are kept. */
  public List<String> lines() {
    return transcript.lines();
  }

  /** Returns {@link #lines} as one text. */
  public String output() {
    return String.join("\n", lines());
  }

  /** Returns the first line, past or future, that contains the text. */
  public String awaitLine(String text, Duration timeout)
      throws InterruptedException, TimeoutException {
    return transcript.await(line -> line.contains(text), "line with \"" + text + "\"", timeout);
  }

  /**
   * Returns the first line, past or future, that matches.
   *
   * @throws TimeoutException when time is up, or at once when the output has ended without such a
   *     line; the message holds the last lines
   */
  public String awaitLine(Predicate<String> wanted, Duration timeout)
      throws InterruptedException, TimeoutException {
    return transcript.await(wanted, "matching line", timeout);
  }

  /**
   * Sends a signal to the child alone.
   *
   * @throws IOException if it has already exited
   */
  public void signal(Signal signal) throws IOException, InterruptedException {
    requireAlive();
    Process kill =
        new ProcessBuilder("/bin/sh", "-c", "kill -s " + signal + " " + pid())
            .redirectErrorStream(true)
            .start();
    String said = new String(kill.getInputStream().readAllBytes(), UTF_8);
    if (kill.waitFor() != 0) {
      throw new IOException("Cannot send SIG" + signal + " to process " + pid() + ": " + said);
    }
  }

  /** Waits for the exit and the last output, and returns the status: 128 + N after signal N. */
  public int awaitExit(Duration timeout) throws InterruptedException, TimeoutException {
    if (!process.waitFor(timeout.toNanos(), NANOSECONDS)) {
      throw new TimeoutException(
          "The plugin still runs after " + timeout.toMillis() + " ms." + transcript.tail());
    }
    transcript.awaitEnd(Duration.ofSeconds(GRACE_SECONDS));
    return process.exitValue();
  }

  /** Returns the resident memory of the child and its descendants, in bytes. */
  public long residentBytes() throws IOException {
    requireAlive();
    long kibibytes = 0;
    for (ProcessHandle member : family()) {
      try {
        Path status = Path.of("/proc", Long.toString(member.pid()), "status");
        for (String line : Files.readAllLines(status, ISO_8859_1)) {
          if (line.startsWith("VmRSS:")) {
            kibibytes += Long.parseLong(line.replaceAll("\\D", ""));
          }
        }
      } catch (IOException e) {
        if (member.isAlive()) {
          throw e;
        }
      }
    }
    requireAlive();
    return kibibytes * 1024;
  }

  /** Returns the CPU time of the child and its living descendants, in the kernel's 10 ms ticks. */
  public Duration cpuTime() throws IOException {
    Duration total = Duration.ZERO;
    for (ProcessHandle member : family()) {
      total = total.plus(member.info().totalCpuDuration().orElse(Duration.ZERO));
    }
    requireAlive();
    return total;
  }

  /** Ends the child and its descendants: SIGTERM, then SIGKILL after at most 10 seconds. */
  @Override
  public void close() {
    List<ProcessHandle> family = family();
    // Process.destroy() would also close the pipe, and lose the last lines.
    family.forEach(ProcessHandle::destroy);
    try {
      process.waitFor(GRACE_SECONDS, SECONDS);
      family.forEach(ProcessHandle::destroyForcibly);
      process.waitFor(GRACE_SECONDS, SECONDS);
      transcript.awaitEnd(Duration.ofSeconds(GRACE_SECONDS));
    } catch (InterruptedException e) {
      family.forEach(ProcessHandle::destroyForcibly);
      Thread.currentThread().interrupt();
    }
  }

  private List<ProcessHandle> family() {
    return process.isAlive()
        ? Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList()
        : List.of();
  }

  private void requireAlive() throws IOException {
    if (!process.isAlive()) {
      throw new IOException(
          "The plugin has exited with status " + process.exitValue() + "." + transcript.tail());
    }
  }
}
