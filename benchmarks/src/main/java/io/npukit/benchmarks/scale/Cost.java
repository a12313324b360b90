package io.npukit.benchmarks.scale;

import static io.npukit.benchmarks.support.Table.format;

/** One figure, at the usual size and at ten times that. */
record Cost(String figure, String unit, double usual, double tenfold) {
  static final int FACTOR = 10;

  private static final String ROW = "| %-36s | %17s | %17s | %-16s |\n";

  static String header(Load usual, Load tenfold) {
    return format(ROW, "Figure", usual.size(), tenfold.size(), "At most 10 times")
        + format(ROW, "-".repeat(36), "-".repeat(16) + ":", "-".repeat(16) + ":", "-".repeat(16));
  }

  String row() {
    return format(ROW, figure, amount(usual), amount(tenfold), verdict());
  }

  private String amount(double value) {
    return format(value < 100 ? "%.2f %s" : "%,.0f %s", value, unit);
  }

  /** The kernel counts CPU time in steps of 10 ms, so a short run can show none. */
  private String verdict() {
    return usual == 0
        ? "too short a run"
        : format("%.1f: %s", tenfold / usual, tenfold <= FACTOR * usual ? "met" : "MISSED");
  }
}
