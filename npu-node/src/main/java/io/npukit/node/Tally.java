package io.npukit.node;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Counts what this process has done to the node. No decision rests on it. Thread-safe. */
public final class Tally {
  /** The upper bounds of the buckets for allocations; one more bucket takes the rest. */
  public static final List<Duration> BOUNDS =
      Stream.of(1, 5, 25, 100, 500, 2_500, 10_000, 60_000).map(Duration::ofMillis).toList();

  /** What is counted. */
  public enum Event {
    /** A container got its chips. */
    GRANTED,
    /** A container got none, which fails its pod. */
    REFUSED,
    /** It got chips that cannot work together, and no scheduler had chosen them. */
    ILLEGAL_GRANTED,
    /** It was refused rather than given such chips. */
    ILLEGAL_REFUSED,
    /** The driver took the order to reset a group. */
    RESET_ACCEPTED,
    /** It refused that order, or gave no answer. */
    RESET_FAILED
  }

  /**
   * How long the answers to {@code Allocate} took.
   *
   * @param counts one for each of {@link #BOUNDS} and one for the rest; not cumulative
   */
  public record Latencies(List<Long> counts, Duration total) {}

  private final Map<Event, Long> events = new EnumMap<>(Event.class);
  private final List<Long> buckets = new ArrayList<>(Collections.nCopies(BOUNDS.size() + 1, 0L));
  private Duration total = Duration.ZERO;

  Tally() {}

  /** Counts one more. */
  public synchronized void add(Event event) {
    events.merge(event, 1L, Long::sum);
  }

  /** Returns how many there have been. */
  public synchronized long count(Event event) {
    return events.getOrDefault(event, 0L);
  }

  /** Counts the time of one answer to {@code Allocate}, whether it grants or refuses. */
  public synchronized void addLatency(Duration took) {
    int bucket = 0;
    while (bucket < BOUNDS.size() && took.compareTo(BOUNDS.get(bucket)) > 0) {
      bucket++;
    }
    buckets.set(bucket, buckets.get(bucket) + 1);
    total = total.plus(took);
  }

  /** Returns the times so far. */
  public synchronized Latencies latencies() {
    return new Latencies(List.copyOf(buckets), total);
  }
}
