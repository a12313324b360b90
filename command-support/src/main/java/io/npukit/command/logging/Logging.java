package io.npukit.command.logging;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.ILoggerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MarkerFactory;

/**
 * The process's log file. Before {@link #start} and after {@link #close}, lines go only to stdout.
 * Thread-safe. No line is buffered, so none is lost when the process dies.
 */
public final class Logging implements AutoCloseable {
  private final LogOutput output;
  private final AtomicBoolean closed = new AtomicBoolean();

  private Logging(LogOutput output) {
    this.output = output;
  }

  /**
   * Sets the level, adds the rotating file, and routes java.util.logging into the same log.
   *
   * @throws IOException if the file cannot be written; the message gives cause and remedy
   * @throws IllegalStateException if already started, or if SLF4J is bound to another provider
   */
  public static Logging start(LogSettings settings) throws IOException {
    ILoggerFactory bound = LoggerFactory.getILoggerFactory();
    if (!(bound instanceof LineLoggerFactory factory)) {
      throw new IllegalStateException(
          "SLF4J is bound to "
              + bound.getClass().getName()
              + ". Make "
              + LogProvider.class.getName()
              + " the only provider on the class path.");
    }
    factory.output().attach(settings, LogFile.MAX_BYTES);
    JulBridge.install();
    return new Logging(factory.output());
  }

  /** Writes a {@code [Critical]} line, which no level hides. */
  public static void critical(Logger logger, String message) {
    logger.error(MarkerFactory.getMarker(LineLogger.CRITICAL_MARKER), message);
  }

  /** Writes a {@code [Critical]} line that ends with the chain of causes. */
  public static void critical(Logger logger, String message, Throwable cause) {
    logger.error(MarkerFactory.getMarker(LineLogger.CRITICAL_MARKER), message, cause);
  }

  /** Stops writing to the file. The level stays. */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      output.detach();
    }
  }
}
