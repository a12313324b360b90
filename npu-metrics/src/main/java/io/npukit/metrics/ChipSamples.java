package io.npukit.metrics;

import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One chip's latest samples, and which are due. It is handed the time, as a duration from any fixed
 * moment. Thread-safe.
 */
final class ChipSamples {
  /** The planner looks once a second, and must not miss a turn by a hair. */
  private static final Duration SLACK = Duration.ofMillis(200);

  /** How long a sample outlasts its turn, which a lane of slow samples may delay. */
  private static final Duration GRACE = Duration.ofSeconds(90);

  private static final Duration RETRY = Duration.ofSeconds(10);

  private record Sample(List<Point> points, Duration began) {}

  private final Map<Group, Sample> samples = new EnumMap<>(Group.class);
  private final Set<Group> running = EnumSet.noneOf(Group.class);
  private Optional<Identity> identity = Optional.empty();
  private Optional<Duration> identifyAt = Optional.of(Duration.ZERO);

  /** Returns nothing until it has been asked for once; no series may change its labels at once. */
  synchronized Optional<Identity> identity() {
    return identity;
  }

  /** Returns whether the caller is to read the identity now, and then call {@link #identified}. */
  synchronized boolean claimIdentity(Duration now) {
    boolean due = identifyAt.filter(at -> now.compareTo(at) >= 0).isPresent();
    if (due) {
      identifyAt = Optional.empty();
    }
    return due;
  }

  /** Takes what was read; nothing if the chip could not be asked. */
  synchronized void identified(Optional<Identity> read, boolean complete, Duration now) {
    identity = read.or(() -> identity);
    identifyAt =
        read.isEmpty() ? Optional.of(now) : Optional.of(now.plus(RETRY)).filter(at -> !complete);
  }

  /** Returns whether the caller is to sample the group now, and then call {@link #sampled}. */
  synchronized boolean claim(Group group, Duration interval, Duration now) {
    Sample last = samples.get(group);
    boolean due = last == null || now.minus(last.began()).plus(SLACK).compareTo(interval) >= 0;
    return identity.isPresent() && due && running.add(group);
  }

  /** Takes the values; nothing if the chip could not be asked, which leaves the group due. */
  synchronized void sampled(Group group, Optional<List<Point>> points, Duration began) {
    running.remove(group);
    points.ifPresent(it -> samples.put(group, new Sample(it, began)));
  }

  /** Drops the values of a chip that is gone or being reset, so that they cannot come back. */
  synchronized void clear() {
    samples.clear();
  }

  synchronized List<Point> points(Group group, Duration interval, Duration now) {
    Sample last = samples.get(group);
    return last == null || now.minus(last.began()).compareTo(interval.plus(GRACE)) > 0
        ? List.of()
        : last.points();
  }
}
