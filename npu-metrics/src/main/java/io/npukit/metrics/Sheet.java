package io.npukit.metrics;

import io.npukit.dcmi.Reading;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes down one sample: its values, and which readings failed. Not thread-safe. */
final class Sheet {
  private final List<Point> points = new ArrayList<>();
  private final Set<String> attempted = new LinkedHashSet<>();
  private final Map<String, String> failures = new LinkedHashMap<>();

  /** Returns the value. Its absence is a failure, unless the chip or driver lacks the reading. */
  <T> Optional<T> take(String reading, Reading<T> answer) {
    if (answer instanceof Reading.Value) {
      succeeded(reading);
    } else if (!(answer instanceof Reading.Unsupported)) {
      failed(reading, answer.describe());
    }
    return answer.toOptional();
  }

  void succeeded(String reading) {
    attempted.add(reading);
  }

  void failed(String reading, String cause) {
    attempted.add(reading);
    failures.put(reading, cause);
  }

  void put(String name, String help, double value, String... labels) {
    put(Point.Style.CHIP, name, help, value, labels);
  }

  void put(Point.Style style, String name, String help, double value, String... labels) {
    points.add(new Point(name, help, value, style, List.of(labels)));
  }

  List<Point> points() {
    return List.copyOf(points);
  }

  Set<String> attempted() {
    return attempted;
  }

  /** Returns the cause for each reading that failed. */
  Map<String, String> failures() {
    return failures;
  }
}
