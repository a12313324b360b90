package io.npukit.metrics;

import io.npukit.dcmi.CallTotals;
import io.npukit.node.Tally;
import io.npukit.node.Tally.Event;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.SummarySnapshot;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** Our own metrics of what this process has done. Pure. */
record WorkMetrics(Families into) {
  void tally(Tally tally) {
    String allocations = "Containers that asked for chips.";
    count(tally, Event.GRANTED, "npukit_allocations", allocations, "granted");
    count(tally, Event.REFUSED, "npukit_allocations", allocations, "refused");
    String illegal = "Containers for which no set of chips that work together was chosen.";
    count(tally, Event.ILLEGAL_GRANTED, "npukit_illegal_placements", illegal, "granted");
    count(tally, Event.ILLEGAL_REFUSED, "npukit_illegal_placements", illegal, "refused");
    String resets = "Orders to the driver to reset a group of chips.";
    count(tally, Event.RESET_ACCEPTED, "npukit_resets", resets, "accepted");
    count(tally, Event.RESET_FAILED, "npukit_resets", resets, "failed");
    latencies(tally.latencies());
  }

  private void count(Tally tally, Event event, String name, String help, String result) {
    into.counter(name, help, tally.count(event), "result", result);
  }

  private void latencies(Tally.Latencies latencies) {
    double[] bounds =
        DoubleStream.concat(
                Tally.BOUNDS.stream().mapToDouble(WorkMetrics::seconds),
                DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();
    long[] counts = latencies.counts().stream().mapToLong(Long::longValue).toArray();
    into.add(
        HistogramSnapshot.builder()
            .name("npukit_allocation_duration_seconds")
            .help("How long the answers to Allocate took.")
            .dataPoint(
                HistogramSnapshot.HistogramDataPointSnapshot.builder()
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                    .sum(seconds(latencies.total()))
                    .build())
            .build());
  }

  void driverCalls(List<CallTotals> calls) {
    SummarySnapshot.Builder times =
        SummarySnapshot.builder()
            .name("npukit_driver_call_duration_seconds")
            .help("Driver calls that have returned.");
    for (CallTotals call : calls) {
      times.dataPoint(
          SummarySnapshot.SummaryDataPointSnapshot.builder()
              .labels(Labels.of("function", call.function()))
              .count(call.calls())
              .sum(seconds(call.time()))
              .build());
      into.counter(
          "npukit_driver_stalls",
          "Queries that got no answer in time.",
          call.stalls(),
          "function",
          call.function());
      into.gauge(
          "npukit_driver_stuck_calls",
          "Calls that are past their deadline.",
          call.stuck(),
          "function",
          call.function());
    }
    into.add(times.build());
  }

  void readingErrors(Map<String, Long> counts) {
    counts.forEach(
        (reading, count) ->
            into.counter(
                "npukit_reading_errors",
                "Readings that failed, and whose series were left out.",
                count,
                "reading",
                reading));
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
