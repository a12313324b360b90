package io.npukit.operator.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.List;

/** A running program with no input, and bounded output. */
public final class Child {
  /** A daemon that the program started may keep its streams open for good. */
  private static final long DRAIN_MILLIS = 2000;

  private final String name;
  private final Process process;
  private final Tail output;
  private final Tail errors;

  private Child(String name, Process process) {
    this.name = name;
    this.process = process;
    this.output = new Tail(process.getInputStream());
    this.errors = new Tail(process.getErrorStream());
  }

  /** Starts a program, which messages call by the name. */
  public static Child start(String name, ProcessBuilder builder) throws IOException {
    Child child = new Child(name, builder.start());
    child.process.getOutputStream().close();
    child.output.start();
    child.errors.start();
    return child;
  }

  /** Tells whether it still exists. One that is stuck in the kernel outlasts its killing. */
  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the end of its standard error so far. */
  public String errors() {
    return errors.text();
  }

  /**
   * Waits for the end.
   *
   * @throws IOException if the deadline passes. The program and its children are then killed.
   */
  public Ran await(Duration deadline) throws IOException {
    try {
      if (!process.waitFor(deadline.toMillis(), MILLISECONDS)) {
        kill();
        throw new IOException("%s did not end within %d s.".formatted(name, deadline.toSeconds()));
      }
      output.join(DRAIN_MILLIS);
      errors.join(DRAIN_MILLIS);
      return new Ran(process.exitValue(), output.text(), errors.text());
    } catch (InterruptedException e) {
      kill();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The wait for " + name + " was interrupted.");
    }
  }

  private void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private static final class Tail extends Thread {
    private final InputStream stream;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();

    Tail(InputStream stream) {
      super("child-output");
      this.stream = stream;
      setDaemon(true);
    }

    @Override
    public void run() {
      byte[] piece = new byte[8192];
      try (stream) {
        for (int length = stream.read(piece); length >= 0; length = stream.read(piece)) {
          keep(piece, length);
        }
      } catch (IOException e) {
        // The stream is closed when the program ends. What came before is kept.
      }
    }

    private void keep(byte[] piece, int length) {
      synchronized (kept) {
        kept.write(piece, 0, length);
        if (kept.size() > 2 * Ran.OUTPUT_LIMIT) {
          byte[] all = kept.toByteArray();
          kept.reset();
          kept.write(all, all.length - Ran.OUTPUT_LIMIT, Ran.OUTPUT_LIMIT);
        }
      }
    }

    String text() {
      synchronized (kept) {
        byte[] all = kept.toByteArray();
        int length = Math.min(all.length, Ran.OUTPUT_LIMIT);
        return new String(all, all.length - length, length, UTF_8);
      }
    }
  }
}
