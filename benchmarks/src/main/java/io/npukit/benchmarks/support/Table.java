package io.npukit.benchmarks.support;

import java.util.Locale;

/** The parts of a Markdown table of figures that also reads well in a terminal. */
public final class Table {
  private static final String ROW = "| %-50s | %7s | %11s | %-17s |\n";

  private Table() {}

  public static String header() {
    return format(ROW, "Figure", "Samples", "Measured", "Target")
        + format(ROW, "-".repeat(50), "------:", "----------:", "-".repeat(17));
  }

  public static String row(String figure, int samples, String measured, String target) {
    return format(ROW, figure, format("%,d", samples), measured, target);
  }

  public static String millis(double millis) {
    return millis < 100 ? format("%.2f ms", millis) : format("%,.0f ms", millis);
  }

  /** Names the target, an upper limit, and says whether it was met. */
  public static String verdict(double measured, int target, String unit) {
    return format("%,d %s: %s", target, unit, measured <= target ? "met" : "MISSED");
  }

  /** Formats in the same way in every locale. */
  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency of its own.
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
