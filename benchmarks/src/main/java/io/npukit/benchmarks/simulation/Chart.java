package io.npukit.benchmarks.simulation;

import io.npukit.benchmarks.support.Svg;
import java.util.List;
import java.util.Locale;

/** Draws comparisons as bars in SVG. */
final class Chart {
  private static final int LEFT = 200;
  private static final int PLOT_WIDTH = 470;
  private static final int TOP = 92;
  private static final int ROW = 50;
  private static final int BAR = 17;
  private static final int PERCENT_PER_TICK = 5;
  private static final String COMPACT = Svg.BLUE;

  private final Svg svg;

  private Chart(int rows) {
    svg =
        new Svg(
            TOP + ROW * rows + 36,
            "Requested chips that were refused (lower is better)",
            "Simulation of %s nodes at %s%% load; a damaged node has one dead chip"
                .formatted(Workload.NODES, Workload.STANDARD_LOAD));
  }

  static String draw(List<Comparison> comparisons) {
    return new Chart(comparisons.size()).render(comparisons);
  }

  private String render(List<Comparison> comparisons) {
    int bottom = TOP + ROW * comparisons.size();
    double most = 1;
    for (Comparison comparison : comparisons) {
      most = Math.max(most, Math.max(comparison.vendor().chips(), comparison.compact().chips()));
    }
    int ticks = (int) Math.ceil(most / PERCENT_PER_TICK);
    double scale = (double) PLOT_WIDTH / (ticks * PERCENT_PER_TICK);
    legend();
    for (int tick = 0; tick <= ticks; tick++) {
      double x = LEFT + tick * PERCENT_PER_TICK * scale;
      svg.box(x, TOP - 6, 1, bottom - TOP, Svg.RULE);
      svg.text(x, bottom + 14, 12, Svg.MUTED, "middle", tick * PERCENT_PER_TICK + "%");
    }
    for (int row = 0; row < comparisons.size(); row++) {
      Comparison comparison = comparisons.get(row);
      int y = TOP + row * ROW;
      int damaged = comparison.workload().damagedNodes();
      String state = damaged == 0 ? "healthy" : damaged + " nodes damaged";
      svg.text(
          LEFT - 12,
          y + BAR + 5,
          13,
          Svg.INK,
          "end",
          comparison.workload().mix().machine() + ", " + state);
      bar(y, comparison.vendor().chips(), scale, Svg.VENDOR);
      bar(y + BAR + 2, comparison.compact().chips(), scale, COMPACT);
    }
    return svg.end();
  }

  private void legend() {
    svg.box(LEFT, 66, 12, 12, Svg.VENDOR);
    svg.text(LEFT + 18, 77, 13, Svg.INK, "start", "vendor");
    svg.box(LEFT + 90, 66, 12, 12, COMPACT);
    svg.text(LEFT + 108, 77, 13, Svg.INK, "start", "compact");
  }

  private void bar(int y, double percent, double scale, String color) {
    svg.box(LEFT, y, percent * scale, BAR, color);
    String label = String.format(Locale.ROOT, "%.1f%%", percent);
    // Hides the grid line behind the label.
    svg.box(LEFT + percent * scale + 2, y, 42, BAR, "#ffffff");
    svg.text(LEFT + percent * scale + 6, y + 13, 12, Svg.INK, "start", label);
  }
}
