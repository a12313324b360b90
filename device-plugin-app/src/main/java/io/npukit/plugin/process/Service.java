package io.npukit.plugin.process;

import java.io.IOException;

/** What a daemon's process runs. Thread-safe. */
public interface Service extends AutoCloseable {
  /** Starts serving in the background. It may wait, and may be closed meanwhile. */
  void start() throws IOException;

  /** Takes SIGHUP. */
  void hangUp();

  /** Waits until the admins' orders that are under way have been answered. */
  void awaitAnswers() throws InterruptedException;

  @Override
  void close();
}
