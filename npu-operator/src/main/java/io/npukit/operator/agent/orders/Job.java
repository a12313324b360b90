package io.npukit.operator.agent.orders;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.operator.agent.packages.BlockedException;
import io.npukit.operator.api.Names;
import io.npukit.operator.host.Host;
import io.npukit.operator.host.HostTree;
import io.npukit.operator.host.Ran;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of a package, which outlives the agent: an installer that is cut short can leave the
 * chips unable to boot. All that is known of it is in its folder. Nothing here ever ends it.
 */
record Job(Host host, String name) {
  private static final String JOBS = Names.AGENT_FOLDER + "/jobs";
  private static final Duration TO_START = Duration.ofSeconds(60);

  /** How far a job has come. */
  enum State {
    /** It has not run, and now never will. */
    WITHDRAWN,
    RUNNING,
    ENDED,
    /** Its processes are gone, and left no exit status. */
    LOST
  }

  /** Returns the programs that a host needs to start a job. */
  static List<String> tools(Host host) {
    return List.of("bash", host.isEntered() ? "systemd-run" : "setsid");
  }

  /** Deletes all jobs, of which none may be running. */
  static void deleteAll(Host host) throws IOException {
    host.files().delete(JOBS);
  }

  /** Returns the host path of the installer's output. */
  String outputPath() {
    return file("output");
  }

  /**
   * Starts the package, and returns once it runs. After a failure, {@link #state} says if it did.
   */
  void start(String verifiedPackage, List<String> flags) throws IOException {
    HostTree files = host.files();
    try (InputStream script = Objects.requireNonNull(Job.class.getResourceAsStream("job"))) {
      files.write(file("job"), script.readAllBytes());
    }
    Files.createLink(files.resolve(packagePath()), files.resolve(verifiedPackage));
    Ran ran = host.run(TO_START, command(flags), Map.of());
    long start = System.nanoTime();
    while (!isClaimed()) {
      if (!ran.succeeded() || System.nanoTime() - start > TO_START.toNanos()) {
        throw new BlockedException(
            "CannotStartInstaller",
            "%s did not start the installer (status %d). See the agent's log and the host's journal."
                .formatted(tools(host).get(1), ran.status()),
            ran.lastWords());
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  List<String> command(List<String> flags) throws IOException {
    List<String> command = new ArrayList<>();
    if (host.isEntered()) {
      // A unit is outside the pod's cgroup. What the installer leaves running may stay.
      command.addAll(
          List.of("systemd-run", "--unit=npukit-install-" + name, "--property=KillMode=process"));
      host.environment().forEach((key, value) -> command.add("--setenv=" + key + "=" + value));
    } else {
      command.addAll(List.of("setsid", "--fork"));
    }
    String bash = host.program("bash");
    command.addAll(List.of(bash, host.argument(file("job")), host.argument(file(""))));
    command.addAll(List.of(bash, host.argument(packagePath())));
    command.addAll(flags);
    return command;
  }

  /** Looks at the job. One that has not started by now is withdrawn. */
  State state() throws IOException {
    HostTree files = host.files();
    Path claim = files.entry(file("claim"));
    if (!isClaimed()) {
      files.makeFolder(file(""));
      try {
        Files.createSymbolicLink(claim, Path.of("withdrawn"));
      } catch (FileAlreadyExistsException e) {
        // The job was quicker.
      }
    }
    if (Files.isSymbolicLink(claim)) {
      return State.WITHDRAWN;
    } else if (status().isEmpty() && isAlive()) {
      return State.RUNNING;
    }
    return status().isPresent() ? State.ENDED : State.LOST;
  }

  /** Returns the status and the end of the output of a job that has ended. */
  Ran result() throws IOException {
    Path output = host.files().resolve(outputPath());
    try (InputStream content = Files.newInputStream(output)) {
      content.skipNBytes(Math.max(0, Files.size(output) - Ran.OUTPUT_LIMIT));
      String text = new String(content.readNBytes(Ran.OUTPUT_LIMIT), UTF_8);
      return new Ran(status().orElseThrow(), text, "");
    }
  }

  /** Gives up the package's room on the disk. The output stays. */
  void release() throws IOException {
    host.files().delete(packagePath());
  }

  private boolean isClaimed() throws IOException {
    return Files.exists(host.files().entry(file("claim")), LinkOption.NOFOLLOW_LINKS);
  }

  private Optional<Integer> status() throws IOException {
    return host.files()
        .text(file("status"))
        .filter(text -> text.matches("[0-9]{1,3}\n"))
        .map(text -> Integer.valueOf(text.strip()));
  }

  /**
   * Both the script and the installer have the package as an argument, so either counts. They are
   * in this process's own /proc, which with hostPID is the host's.
   */
  private boolean isAlive() throws IOException {
    String argument = "/" + name + "/package.run\0";
    try (DirectoryStream<Path> processes = Files.newDirectoryStream(Path.of("/proc"), "[0-9]*")) {
      for (Path process : processes) {
        if (commandLine(process).contains(argument)) {
          return true;
        }
      }
    }
    return false;
  }

  private static String commandLine(Path process) {
    try (InputStream line = Files.newInputStream(process.resolve("cmdline"))) {
      return new String(line.readNBytes(1 << 15), ISO_8859_1);
    } catch (IOException e) {
      return ""; // It has ended.
    }
  }

  private String packagePath() {
    return file("package.run");
  }

  private String file(String file) {
    return JOBS + "/" + name + "/" + file;
  }
}
