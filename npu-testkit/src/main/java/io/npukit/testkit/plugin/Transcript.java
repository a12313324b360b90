package io.npukit.testkit.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;

/** The latest lines of a stream, read on a thread of its own so that the writer never blocks. */
final class Transcript {
  private static final int MAX_LINES = 20_000;
  private static final int TAIL_LINES = 40;

  private final Deque<String> lines = new ArrayDeque<>();
  private boolean ended;

  static Transcript follow(InputStream stream, String threadName) {
    Transcript transcript = new Transcript();
    Thread reader = new Thread(() -> transcript.read(stream), threadName);
    reader.setDaemon(true);
    reader.start();
    return transcript;
  }

  synchronized List<String> lines() {
    return List.copyOf(lines);
  }

  /** The last lines, to end an error message with. */
  String tail() {
    List<String> all = lines();
    return all.isEmpty()
        ? " It printed nothing."
        : " Its last output:\n"
            + String.join("\n", all.subList(Math.max(0, all.size() - TAIL_LINES), all.size()));
  }

  synchronized String await(Predicate<String> wanted, String description, Duration timeout)
      throws InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (true) {
      for (String line : lines) {
        if (wanted.test(line)) {
          return line;
        }
      }
      long left = deadline - System.nanoTime();
      if (ended || left <= 0) {
        String when = ended ? "before its output ended" : "within " + timeout.toMillis() + " ms";
        throw new TimeoutException(
            "The plugin printed no " + description + " " + when + "." + tail());
      }
      NANOSECONDS.timedWait(this, left);
    }
  }

  synchronized void awaitEnd(Duration timeout) throws InterruptedException {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!ended && deadline - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }

  private void read(InputStream stream) {
    try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        add(line);
      }
    } catch (IOException e) {
      add("(the rest of the output cannot be read: " + e + ")");
    } finally {
      end();
    }
  }

  private synchronized void add(String line) {
    if (lines.size() == MAX_LINES) {
      lines.removeFirst();
    }
    lines.addLast(line);
    notifyAll();
  }

  private synchronized void end() {
    ended = true;
    notifyAll();
  }
}
