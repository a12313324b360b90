package io.npukit.benchmarks.soak;

import static io.npukit.benchmarks.support.Table.format;

import io.npukit.benchmarks.soak.Footprint.Gauge;
import io.npukit.benchmarks.support.Svg;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Draws memory, threads and descriptors over the time of a run. */
final class Timeline {
  private static final int LEFT = 56;
  private static final int PLOT_WIDTH = 636;
  private static final int TOP = 96;
  private static final int PANEL = 84;
  private static final int GAP = 36;
  private static final int BAR = 2;
  private static final int TICKS = 6;

  private Timeline() {}

  static String draw(Result result) {
    int bottom = TOP + Gauge.values().length * (PANEL + GAP) - GAP;
    Svg svg =
        new Svg(
            bottom + 36,
            "The plugin under stress",
            format(
                "%,d pods and %,d kills; to the right of the line, one process lives on",
                result.tally().of(Count.SERVED), result.tally().of(Count.KILLS)));
    int top = TOP;
    for (Gauge gauge : Gauge.values()) {
      panel(svg, result, gauge, top);
      top += PANEL + GAP;
    }
    Duration length = result.plan().length();
    for (int tick = 0; tick <= TICKS; tick++) {
      long seconds = length.toSeconds() * tick / TICKS;
      String label = format("%d:%02d", seconds / 60, seconds % 60);
      svg.text(
          LEFT + PLOT_WIDTH * tick / (double) TICKS, bottom + 18, 12, Svg.MUTED, "middle", label);
    }
    int lastStart = x(result.footprint().lastLife().get(0).time(), length);
    svg.box(lastStart, TOP - 20, 1, bottom - TOP + 20, Svg.INK);
    return svg.end();
  }

  /** Each bar is the highest reading in its span of time. */
  private static void panel(Svg svg, Result result, Gauge gauge, int top) {
    int most = 10 * (int) Math.ceil(result.footprint().highest(gauge) / 10);
    Map<Integer, Double> bars = new TreeMap<>();
    for (Reading reading : result.footprint().readings()) {
      bars.merge(x(reading.time(), result.plan().length()), gauge.of(reading), Math::max);
    }
    svg.text(LEFT, top - 8, 13, Svg.INK, "start", gauge.label);
    svg.box(LEFT, top, PLOT_WIDTH, 1, Svg.RULE);
    svg.text(LEFT - 8, top + 5, 12, Svg.MUTED, "end", Integer.toString(most));
    svg.text(LEFT - 8, top + PANEL + 4, 12, Svg.MUTED, "end", "0");
    bars.forEach(
        (x, value) -> {
          int height = (int) Math.round(PANEL * value / most);
          svg.box(x, top + PANEL - height, BAR, height, Svg.BLUE);
        });
  }

  private static int x(Duration time, Duration length) {
    long bar =
        Math.min(time.toMillis(), length.toMillis() - 1) * (PLOT_WIDTH / BAR) / length.toMillis();
    return LEFT + BAR * (int) bar;
  }
}
