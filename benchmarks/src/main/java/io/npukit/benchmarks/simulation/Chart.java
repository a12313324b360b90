package io.npukit.benchmarks.simulation;

import java.util.List;
import java.util.Locale;

/** Draws comparisons as bars in SVG. It brings its own background, to suit dark and light pages. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int LEFT = 200;
  private static final int PLOT_WIDTH = 470;
  private static final int TOP = 92;
  private static final int ROW = 50;
  private static final int BAR = 17;
  private static final int PERCENT_PER_TICK = 5;
  private static final String INK = "#1f2328";
  private static final String MUTED = "#59636e";
  private static final String RULE = "#d1d9e0";
  private static final String VENDOR = "#e8a33d";
  private static final String COMPACT = "#0b62b8";

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String draw(List<Comparison> comparisons) {
    return new Chart().render(comparisons);
  }

  private String render(List<Comparison> comparisons) {
    int bottom = TOP + ROW * comparisons.size();
    double most = 1;
    for (Comparison comparison : comparisons) {
      most = Math.max(most, Math.max(comparison.vendor().chips(), comparison.compact().chips()));
    }
    int ticks = (int) Math.ceil(most / PERCENT_PER_TICK);
    double scale = (double) PLOT_WIDTH / (ticks * PERCENT_PER_TICK);
    frame(bottom + 36);
    for (int tick = 0; tick <= ticks; tick++) {
      double x = LEFT + tick * PERCENT_PER_TICK * scale;
      box(x, TOP - 6, 1, bottom - TOP, RULE);
      text(x, bottom + 14, 12, MUTED, "middle", tick * PERCENT_PER_TICK + "%");
    }
    for (int row = 0; row < comparisons.size(); row++) {
      Comparison comparison = comparisons.get(row);
      int y = TOP + row * ROW;
      int damaged = comparison.workload().damagedNodes();
      String state = damaged == 0 ? "healthy" : damaged + " nodes damaged";
      text(
          LEFT - 12,
          y + BAR + 5,
          13,
          INK,
          "end",
          comparison.workload().mix().machine() + ", " + state);
      bar(y, comparison.vendor().chips(), scale, VENDOR);
      bar(y + BAR + 2, comparison.compact().chips(), scale, COMPACT);
    }
    return svg.append("</svg>\n").toString();
  }

  private void frame(int height) {
    String title = "Requested chips that were refused (lower is better)";
    svg.append(
        String.format(
            Locale.ROOT,
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" \
            viewBox="0 0 %1$d %2$d" font-family="Helvetica, Arial, sans-serif" role="img">
            <title>%3$s</title>
            <rect x="0.5" y="0.5" width="%4$d" height="%5$d" rx="6" fill="#ffffff" stroke="%6$s"/>
            """,
            WIDTH,
            height,
            title,
            WIDTH - 1,
            height - 1,
            RULE));
    text(20, 32, 17, INK, "start", title);
    text(
        20,
        53,
        13,
        MUTED,
        "start",
        "Simulation of %s nodes at %s%% load; a damaged node has one dead chip"
            .formatted(Workload.NODES, Workload.STANDARD_LOAD));
    box(LEFT, 66, 12, 12, VENDOR);
    text(LEFT + 18, 77, 13, INK, "start", "vendor");
    box(LEFT + 90, 66, 12, 12, COMPACT);
    text(LEFT + 108, 77, 13, INK, "start", "compact");
  }

  private void bar(int y, double percent, double scale, String color) {
    box(LEFT, y, percent * scale, BAR, color);
    String label = String.format(Locale.ROOT, "%.1f%%", percent);
    // Hides the grid line behind the label.
    box(LEFT + percent * scale + 2, y, 42, BAR, "#ffffff");
    text(LEFT + percent * scale + 6, y + 13, 12, INK, "start", label);
  }

  private void box(double x, int y, double width, int height, String color) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
            x,
            y,
            width,
            height,
            color));
  }

  private void text(double x, int y, int size, String color, String anchor, String words) {
    svg.append(
        String.format(
            Locale.ROOT,
            "<text x=\"%.1f\" y=\"%d\" font-size=\"%d\" fill=\"%s\" text-anchor=\"%s\">%s</text>\n",
            x,
            y,
            size,
            color,
            anchor,
            words));
  }
}
