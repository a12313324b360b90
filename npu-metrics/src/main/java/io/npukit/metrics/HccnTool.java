package io.npukit.metrics;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.DriverFile;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** Runs the driver's {@code hccn_tool}, with a deadline and no shell. Thread-safe. */
final class HccnTool implements NetworkReadings.Tool, AutoCloseable {
  private static final String IN_TREE = "tools/hccn_tool";
  private static final String PLACE = DriverFile.USUAL_ROOT + "/" + IN_TREE;

  private static final int LONGEST_OUTPUT_BYTES = 1 << 20;
  private static final int DRAIN_MILLIS = 50;
  private static final int WRITABLE_BY_OTHERS = 0b000_010_010;
  private static final Set<String> INHERITED = Set.of("PATH", "LD_LIBRARY_PATH");

  private record Question(PhysicalId chip, String option) {}

  private final Path hostRoot;
  private final Optional<Path> namedTree;
  private final Path program;
  private final Duration deadline;
  private final AtomicBoolean missed = new AtomicBoolean();

  /** A process that sleeps in the kernel outlives SIGKILL, and must not get company. */
  private final Map<Question, Process> latest = new HashMap<>();

  private boolean closed;

  HccnTool(Path hostRoot, Optional<Path> driverRoot, Duration deadline) {
    this.hostRoot = hostRoot;
    this.namedTree = driverRoot.map(root -> Path.of(hostRoot.toString(), root.toString()));
    this.program =
        namedTree.map(tree -> tree.resolve(IN_TREE)).orElse(Path.of(hostRoot.toString(), PLACE));
    this.deadline = deadline;
  }

  @Override
  public Optional<String> query(Chip chip, String option) throws IOException {
    if (!Files.isRegularFile(program)) {
      if (!missed.getAndSet(true)) {
        LoggerFactory.getLogger(HccnTool.class)
            .info("There is no {}, so there are no network or optical metrics.", program);
      }
      return Optional.empty();
    }
    Process process = start(trustedProgram(), new Question(chip.physicalId(), option));
    try (InputStream output = process.getInputStream()) {
      String text = collect(process, output, "hccn_tool -" + option);
      if (process.exitValue() != 0) {
        throw new IOException(
            "hccn_tool -%s ended with status %d".formatted(option, process.exitValue()));
      }
      return Optional.of(text);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("hccn_tool was interrupted");
    } finally {
      kill(process);
    }
  }

  /**
   * A tree that an admin has named may be a link. What it leads to is checked, and is what runs.
   */
  private Path trustedProgram() throws IOException {
    if (namedTree.isEmpty()) {
      requireTrust(program, hostRoot);
      return program;
    }
    Path real = namedTree.get().toRealPath().resolve(IN_TREE);
    requireTrust(real, hostRoot.toRealPath());
    return real;
  }

  /** Whoever could replace the program would gain our rights. */
  private static void requireTrust(Path program, Path hostRoot) throws IOException {
    Object self = Files.getAttribute(Path.of("/proc/self/task"), "unix:uid");
    for (Path path = program; path != null && !path.equals(hostRoot); path = path.getParent()) {
      Map<String, Object> file =
          Files.readAttributes(path, "unix:uid,mode,isSymbolicLink", NOFOLLOW_LINKS);
      if (Boolean.TRUE.equals(file.get("isSymbolicLink"))) {
        throw new IOException(
            "hccn_tool is not run, because " + path + " is a link; mount the real folder there");
      }
      boolean owned = Integer.valueOf(0).equals(file.get("uid")) || self.equals(file.get("uid"));
      if (!owned
          || !(file.get("mode") instanceof Integer mode)
          || (mode & WRITABLE_BY_OTHERS) != 0) {
        throw new IOException(
            "hccn_tool is not run, because others could change %s; run chown root and chmod go-w on it"
                .formatted(path));
      }
    }
  }

  private synchronized Process start(Path tool, Question question) throws IOException {
    Process before = latest.get(question);
    if (closed || (before != null && before.isAlive())) {
      throw new IOException("an earlier hccn_tool -" + question.option() + " has not ended");
    }
    String chip = Integer.toString(question.chip().value());
    ProcessBuilder builder =
        new ProcessBuilder(List.of(tool.toString(), "-i", chip, "-" + question.option(), "-g"))
            .redirectInput(new File("/dev/null"))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().keySet().retainAll(INHERITED);
    if (namedTree.isPresent()) {
      Path libraries = tool.resolveSibling("../lib64").normalize();
      builder
          .environment()
          .put("LD_LIBRARY_PATH", "%1$s:%1$s/driver:%1$s/common".formatted(libraries));
    }
    Process process = builder.start();
    latest.values().removeIf(other -> !other.isAlive());
    latest.put(question, process);
    return process;
  }

  /** Reads only what is there, since a child of the tool may keep the pipe open. */
  private String collect(Process process, InputStream output, String name)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    while (true) {
      boolean ended = process.waitFor(DRAIN_MILLIS, MILLISECONDS);
      for (int ready = output.available(); ready > 0; ready = output.available()) {
        text.write(output.readNBytes(ready));
        if (text.size() > LONGEST_OUTPUT_BYTES) {
          throw new IOException(name + " printed more than 1 MiB");
        }
      }
      if (ended) {
        return text.toString(ISO_8859_1);
      }
      if (System.nanoTime() - start > deadline.toNanos()) {
        throw new IOException(name + " did not end within " + deadline.toMillis() + " ms");
      }
    }
  }

  private static void kill(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.toHandle().destroyForcibly();
    }
  }

  /** Ends the tools that run, since each has the driver open. */
  @Override
  public synchronized void close() {
    closed = true;
    latest.values().forEach(HccnTool::kill);
  }
}
