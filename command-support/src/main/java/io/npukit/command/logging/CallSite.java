package io.npukit.command.logging;

/** The {@code directory/file:line} column. */
final class CallSite {
  private CallSite() {}

  /**
   * Finds the code that called a logger. Only lines that are written pay for this, and a stack
   * trace, unlike a StackWalker, loads no classes at start.
   */
  static String find() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!isPlumbing(frame.getClassName())) {
        return of(frame);
      }
    }
    return "unknown/unknown:0";
  }

  static String of(StackTraceElement frame) {
    String name = frame.getClassName();
    int end = Math.max(0, name.lastIndexOf('.'));
    return new StringBuilder()
        .append(name, name.lastIndexOf('.', end - 1) + 1, end)
        .append('/')
        .append(frame.getFileName() == null ? "unknown" : frame.getFileName())
        .append(':')
        .append(Math.max(0, frame.getLineNumber()))
        .toString();
  }

  private static boolean isPlumbing(String className) {
    return className.startsWith("org.slf4j.")
        || className.startsWith("java.util.logging.")
        || className.startsWith("sun.util.logging.")
        || className.startsWith("java.lang.System$")
        || className.startsWith("io.netty.util.internal.logging.")
        || className.equals(CallSite.class.getName())
        || className.equals(LineLogger.class.getName())
        || className.equals(JulBridge.class.getName())
        || className.equals(Logging.class.getName());
  }
}
