package io.npukit.command.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.time.Clock;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** Sends lines to stdout and, once attached, to a file. Thread-safe; a write never throws. */
final class LogOutput {
  private final PrintStream console;
  private final Clock clock;
  private volatile int level = Severity.INFO.level;
  private @Nullable LogFile file;
  private long linesLost;
  private boolean pruneFailureSaid;

  LogOutput(PrintStream console, Clock clock) {
    this.console = console;
    this.clock = clock;
  }

  synchronized void attach(LogSettings settings, long maxBytes) throws IOException {
    if (file != null) {
      throw new IllegalStateException("Logging to " + file.path() + " has already started");
    }
    LogFile opened = LogFile.open(settings, clock, maxBytes);
    file = opened;
    level = settings.level();
    linesLost = 0;
    prune(opened);
  }

  synchronized void detach() {
    file = null;
  }

  boolean isEnabled(Severity severity) {
    return severity.level >= level;
  }

  void write(Severity severity, String source, String message, @Nullable Throwable thrown) {
    emit(format(severity, source, message, thrown));
  }

  private synchronized void emit(byte[] line) {
    print(line);
    LogFile target = file;
    if (target == null) {
      return;
    }
    try {
      if (linesLost > 0) {
        byte[] notice =
            notice(
                Severity.WARN,
                "The log file can be written again. Lines that went only to stdout: " + linesLost);
        target.finishTornLine();
        target.append(notice);
        linesLost = 0;
        print(notice);
      }
      target.append(line);
      prune(target);
    } catch (IOException e) {
      if (linesLost++ == 0) {
        print(
            notice(
                Severity.ERROR,
                "Cannot write the log file "
                    + target.path()
                    + ": "
                    + LogFile.reason(e)
                    + ". Check the path and its disk; until then, lines go only to stdout."));
      }
    }
  }

  private void prune(LogFile target) {
    try {
      target.pruneIfDue();
    } catch (IOException e) {
      if (!pruneFailureSaid) {
        pruneFailureSaid = true;
        print(
            notice(
                Severity.WARN,
                "Cannot delete old logs: "
                    + LogFile.reason(e)
                    + ". Let this user list and change their directory."));
      }
    }
  }

  private void print(byte[] line) {
    console.write(line, 0, line.length);
    console.flush();
  }

  private byte[] notice(Severity severity, String message) {
    return format(severity, CallSite.of(new Throwable().getStackTrace()[1]), message, null);
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private byte[] format(
      Severity severity, String source, String message, @Nullable Throwable thrown) {
    long thread = Thread.currentThread().getId();
    return LineFormat.line(severity, LocalDateTime.now(clock), thread, source, message, thrown)
        .getBytes(UTF_8);
  }
}
