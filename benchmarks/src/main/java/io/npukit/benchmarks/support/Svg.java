package io.npukit.benchmarks.support;

import static io.npukit.benchmarks.support.Table.format;

/** A chart being drawn. It brings its own background, to suit dark and light pages. */
public final class Svg {
  public static final int WIDTH = 720;
  public static final String INK = "#1f2328";
  public static final String MUTED = "#59636e";
  public static final String RULE = "#d1d9e0";
  public static final String BLUE = "#0b62b8";
  public static final String VENDOR = "#e8a33d";

  private final StringBuilder svg = new StringBuilder();

  /** Draws the frame and the two lines of its heading, which take the top 60 pixels. */
  public Svg(int height, String title, String subtitle) {
    svg.append(
        format(
            """
            <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" \
            viewBox="0 0 %1$d %2$d" font-family="Helvetica, Arial, sans-serif" role="img">
            <title>%3$s</title>
            <rect x="0.5" y="0.5" width="%4$d" height="%5$d" rx="6" fill="#ffffff" stroke="%6$s"/>
            """,
            WIDTH, height, title, WIDTH - 1, height - 1, RULE));
    text(20, 32, 17, INK, "start", title);
    text(20, 53, 13, MUTED, "start", subtitle);
  }

  public void box(double x, int y, double width, int height, String color) {
    svg.append(
        format(
            "<rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
            x, y, width, height, color));
  }

  public void text(double x, int y, int size, String color, String anchor, String words) {
    svg.append(
        format(
            "<text x=\"%.1f\" y=\"%d\" font-size=\"%d\" fill=\"%s\" text-anchor=\"%s\">%s</text>\n",
            x, y, size, color, anchor, words));
  }

  /** Returns the whole document. */
  public String end() {
    return svg + "</svg>\n";
  }
}
