package io.npukit.command.logging;

import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** One named SLF4J logger. TRACE is always off, as the vendor's format has no such level. */
final class LineLogger extends LegacyAbstractLogger {
  /** An error that carries a marker of this name is critical. */
  static final String CRITICAL_MARKER = "CRITICAL";

  private final transient LogOutput output;
  private final boolean chatty;

  LineLogger(String name, LogOutput output) {
    this.name = name;
    this.output = output;
    this.chatty = name.startsWith("io.grpc.") || name.startsWith("io.netty.");
  }

  @Override
  public boolean isTraceEnabled() {
    return false;
  }

  @Override
  public boolean isDebugEnabled() {
    return !chatty && output.isEnabled(Severity.DEBUG);
  }

  @Override
  public boolean isInfoEnabled() {
    return output.isEnabled(Severity.INFO);
  }

  @Override
  public boolean isWarnEnabled() {
    return output.isEnabled(Severity.WARN);
  }

  @Override
  public boolean isErrorEnabled() {
    return output.isEnabled(Severity.ERROR);
  }

  @Override
  public boolean isErrorEnabled(@Nullable Marker marker) {
    return isCritical(marker) || isErrorEnabled();
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      @Nullable String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable thrown) {
    Severity severity =
        switch (level) {
          case TRACE, DEBUG -> Severity.DEBUG;
          case INFO -> Severity.INFO;
          case WARN -> Severity.WARN;
          case ERROR -> isCritical(marker) ? Severity.CRITICAL : Severity.ERROR;
        };
    String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
    output.write(severity, CallSite.find(), message, thrown);
  }

  private static boolean isCritical(@Nullable Marker marker) {
    return marker != null && marker.getName().equals(CRITICAL_MARKER);
  }
}
