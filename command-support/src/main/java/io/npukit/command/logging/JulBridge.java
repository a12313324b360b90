package io.npukit.command.logging;

import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on what gRPC and the JDK write to java.util.logging, from INFO up. */
final class JulBridge extends Handler {
  private final Formatter messages =
      new Formatter() {
        @Override
        public String format(LogRecord entry) {
          return formatMessage(entry);
        }
      };

  /** Replaces the JDK's console handler, or an earlier bridge. */
  static void install() {
    LogManager.getLogManager().reset();
    java.util.logging.Logger.getLogger("").addHandler(new JulBridge());
  }

  @Override
  public void publish(LogRecord entry) {
    Logger logger = LoggerFactory.getLogger(String.valueOf(entry.getLoggerName()));
    int level = entry.getLevel().intValue();
    if (level >= Level.SEVERE.intValue()) {
      logger.error(messages.format(entry), entry.getThrown());
    } else if (level >= Level.WARNING.intValue()) {
      logger.warn(messages.format(entry), entry.getThrown());
    } else if (level >= Level.INFO.intValue()) {
      logger.info(messages.format(entry), entry.getThrown());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
