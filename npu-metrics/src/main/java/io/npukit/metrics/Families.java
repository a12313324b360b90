package io.npukit.metrics;

import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gathers series by their metric, and has the Prometheus client write them. Not thread-safe. */
final class Families {
  private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
  private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
  private final List<MetricSnapshot> others = new ArrayList<>();

  void gauge(String name, String help, double value, String... labels) {
    gauge(name, help, value, Labels.of(labels));
  }

  void gauge(String name, String help, double value, Labels labels) {
    gauges
        .computeIfAbsent(name, unused -> GaugeSnapshot.builder().name(name).help(help))
        .dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null));
  }

  /** The name gets {@code _total} when it is written. */
  void counter(String name, String help, long value, String... labels) {
    counters
        .computeIfAbsent(name, unused -> CounterSnapshot.builder().name(name).help(help))
        .dataPoint(
            CounterSnapshot.CounterDataPointSnapshot.builder()
                .value((double) value)
                .labels(Labels.of(labels))
                .build());
  }

  void add(MetricSnapshot family) {
    others.add(family);
  }

  byte[] toText() {
    List<MetricSnapshot> all = new ArrayList<>(others);
    gauges.values().forEach(gauge -> all.add(gauge.build()));
    counters.values().forEach(counter -> all.add(counter.build()));
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      // Every name is plain ASCII, so there is nothing to escape.
      PrometheusTextFormatWriter.builder()
          .build()
          .write(text, new MetricSnapshots(all), EscapingScheme.ALLOW_UTF8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }
}
