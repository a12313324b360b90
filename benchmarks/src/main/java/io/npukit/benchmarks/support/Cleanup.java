package io.npukit.benchmarks.support;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Closes what was opened, newest first, even after Ctrl-C. Thread-safe. */
public final class Cleanup implements AutoCloseable {
  /** Creates a resource. */
  public interface Opener<T> {
    T open() throws IOException;
  }

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();
  private boolean closed;

  public static Cleanup alsoAtExit() {
    Cleanup cleanup = new Cleanup();
    Runtime.getRuntime().addShutdownHook(new Thread(cleanup::close));
    return cleanup;
  }

  /** Opens under the lock, so that a resource cannot appear after the last ones were closed. */
  public synchronized <T extends AutoCloseable> T open(Opener<T> opener) throws IOException {
    if (closed) {
      throw new IOException("the benchmark was stopped");
    }
    T resource = opener.open();
    resources.push(resource);
    return resource;
  }

  @Override
  public synchronized void close() {
    closed = true;
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        System.err.println("Cannot clean up: " + e);
      }
    }
  }
}
