package io.npukit.benchmarks.plugin;

import static io.npukit.benchmarks.support.Table.format;

import io.npukit.benchmarks.plugin.Figures.Costs;
import io.npukit.benchmarks.support.Svg;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** Draws a run's figures as bars, beside the floor's and those of the vendor's v7.3. */
final class Chart {
  private static final int TOP = 100;
  private static final int LEFT = 200;
  private static final int PLOT_WIDTH = 430;
  private static final int BAR = 14;
  private static final int ROW = 64;
  private static final String FLOOR = "#9aa4af";

  /** The vendor's figure is from a measurement of its own, on another machine with two cores. */
  private record Row(
      String name, String unit, double plugin, OptionalDouble floor, double vendor) {}

  private Chart() {}

  static String draw(Figures figures) {
    double fault = figures.faults().medianMillis();
    List<Row> rows =
        List.of(
            new Row("Fault to the kubelet", "ms", fault, OptionalDouble.empty(), 500),
            row("Start", "ms", figures, it -> it.starts().medianMillis(), 95),
            row("First Allocate", "ms", figures, it -> it.firstAllocations().medianMillis(), 1),
            row("Later Allocate", "ms", figures, it -> it.laterAllocations().medianMillis(), 0.87),
            row("Resident memory", "MiB", figures, it -> it.residentBytes() / 1048576.0, 41),
            row("Idle CPU", "%", figures, it -> 100 * it.idleCores(), 0.3));
    Svg svg =
        new Svg(
            TOP + ROW * rows.size(),
            "The device plugin on a simulated 910 server (shorter is better)",
            "Each row has its own scale. The vendor's plugin was measured on another machine");
    key(svg, LEFT, Svg.BLUE, "npukit");
    key(svg, LEFT + 90, FLOOR, "bare JVM plugin");
    key(svg, LEFT + 230, Svg.VENDOR, "vendor v7.3");
    for (int index = 0; index < rows.size(); index++) {
      draw(svg, rows.get(index), TOP + ROW * index);
    }
    return svg.end();
  }

  private static Row row(
      String name, String unit, Figures figures, ToDoubleFunction<Costs> figure, double vendor) {
    OptionalDouble floor = OptionalDouble.of(figure.applyAsDouble(figures.floor()));
    return new Row(name, unit, figure.applyAsDouble(figures.plugin()), floor, vendor);
  }

  private static void draw(Svg svg, Row row, int y) {
    double scale =
        PLOT_WIDTH / Math.max(row.plugin(), Math.max(row.floor().orElse(0), row.vendor()));
    svg.text(LEFT - 12, y + 2 * BAR, 13, Svg.INK, "end", row.name());
    bar(svg, y, row.plugin(), row.unit(), scale, Svg.BLUE);
    row.floor().ifPresent(value -> bar(svg, y + BAR + 2, value, row.unit(), scale, FLOOR));
    bar(svg, y + 2 * (BAR + 2), row.vendor(), row.unit(), scale, Svg.VENDOR);
  }

  private static void bar(Svg svg, int y, double value, String unit, double scale, String color) {
    svg.box(LEFT, y, value * scale, BAR, color);
    String number = format(value < 1 ? "%.2f" : value < 10 ? "%.1f" : "%,.0f", value);
    svg.text(LEFT + value * scale + 6, y + BAR - 3, 12, Svg.INK, "start", number + " " + unit);
  }

  private static void key(Svg svg, int x, String color, String name) {
    svg.box(x, 68, 12, 12, color);
    svg.text(x + 18, 79, 13, Svg.INK, "start", name);
  }
}
