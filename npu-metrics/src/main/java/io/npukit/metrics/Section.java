package io.npukit.metrics;

import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;

/** The text of some groups, which is written anew only when they change. Not thread-safe. */
final class Section {
  /** One sample of one chip. */
  record Row(ChipLabels chip, List<Point> points) {}

  private final List<Group> groups;
  private List<Row> written = List.of();
  private Part text = new Part(new byte[0]);

  Section(Group... groups) {
    this.groups = List.of(groups);
  }

  List<Group> groups() {
    return groups;
  }

  Part text(List<Row> rows) {
    if (!rows.equals(written)) {
      text = new Part(write(rows));
    }
    // Also when equal, so that only the latest samples stay in memory.
    written = rows;
    return text;
  }

  private static byte[] write(List<Row> rows) {
    Families families = new Families();
    for (Row row : rows) {
      Labels plain = row.chip().plain();
      for (Point point : row.points()) {
        for (Labels labels : row.chip().of(point, plain)) {
          families.gauge(point.name(), point.help(), point.value(), labels);
        }
      }
    }
    return families.toText();
  }
}
