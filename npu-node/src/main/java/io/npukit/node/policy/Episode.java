package io.npukit.node.policy;

import static io.npukit.dcmi.FaultEvent.Kind.ONE_OFF;
import static io.npukit.dcmi.FaultEvent.Kind.RAISED;
import static io.npukit.dcmi.FaultEvent.Kind.RECOVERED;

import io.npukit.dcmi.FaultEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The latest occurrence of one fault. Polls and events both tell of it, in either order; this is
 * what tells a second report from a second occurrence.
 *
 * @param ended when a poll first missed the fault; empty while it is active
 * @param heard what the events have last said
 * @param awaitsEvent whether a poll found this occurrence, and its event has not come
 */
record Episode(Instant began, Optional<Instant> ended, Heard heard, boolean awaitsEvent) {
  /** How long after a poll the event of the same occurrence may come. */
  static final Duration EVENT_LAG = Duration.ofSeconds(5);

  enum Heard {
    NOTHING,
    BEGUN,
    OVER
  }

  /** Stands for a fault that has never come. */
  static final Episode NEVER =
      new Episode(Instant.EPOCH, Optional.of(Instant.EPOCH), Heard.NOTHING, false);

  boolean isActive() {
    return ended.isEmpty();
  }

  boolean isRecent(Instant now) {
    return !now.isAfter(began.plus(EVENT_LAG));
  }

  Episode foundByPoll(Instant now) {
    return new Episode(now, Optional.empty(), heard, true);
  }

  Episode missedByPoll(Instant now) {
    return new Episode(began, Optional.of(now), heard, awaitsEvent);
  }

  /** Returns whether the event tells of another occurrence than this one. */
  boolean isFollowedBy(FaultEvent.Kind kind, Instant now) {
    return switch (kind) {
      case ONE_OFF -> true;
      case RECOVERED -> false;
      case RAISED ->
          isActive() ? !awaitsEvent && heard == Heard.OVER : !(awaitsEvent && isRecent(now));
    };
  }

  /** Only a poll ends an episode: after a recovery event the driver may still list the code. */
  Episode after(FaultEvent.Kind kind, Instant now) {
    return switch (kind) {
      case RAISED ->
          new Episode(isFollowedBy(kind, now) ? now : began, Optional.empty(), Heard.BEGUN, false);
      case ONE_OFF ->
          isActive() && (awaitsEvent || heard != Heard.OVER)
              ? this
              : new Episode(now, Optional.empty(), Heard.OVER, false);
      // If polls are ahead of the events, this is the end of the occurrence before.
      case RECOVERED ->
          new Episode(
              began, ended, Heard.OVER, awaitsEvent && heard == Heard.BEGUN && isRecent(now));
    };
  }

  /**
   * Timers start over when the clock has gone back, rather than stand still until it catches up.
   */
  Episode notAfter(Instant now) {
    return new Episode(
        earlier(began, now), ended.map(time -> earlier(time, now)), heard, awaitsEvent);
  }

  static Instant earlier(Instant one, Instant other) {
    return one.isAfter(other) ? other : one;
  }
}
