package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the driver has said of one chip's health. Polls are the truth; events only bring it sooner.
 *
 * @param polled whether any poll has ended, with an answer or without
 * @param lost whether the chip has dropped off the bus, and has not answered since
 * @param alarm the driver's own rating of the worst active fault, at the last answer that had one
 * @param unexplained whether that answer had a major alarm and no fault code
 * @param sightings the active fault codes
 * @param silence set while polls get no answer
 */
record HealthRecord(
    boolean polled,
    boolean lost,
    Optional<Severity> alarm,
    boolean unexplained,
    Map<FaultCode, Sighting> sightings,
    Optional<Silence> silence) {

  static final HealthRecord UNKNOWN =
      new HealthRecord(false, false, Optional.empty(), false, Map.of(), Optional.empty());

  /** An event may come a moment before the driver lists its code. */
  static final Duration LISTING_DELAY = Duration.ofSeconds(3);

  /** Twice what the driver can list. Bounds a flood of events while polls go unanswered. */
  private static final int MAX_SIGHTINGS = 256;

  /**
   * One active code.
   *
   * @param severity what an event said of it; polls do not tell
   * @param keptUntil a poll that starts before this time cannot clear it
   */
  record Sighting(Optional<Severity> severity, Optional<Instant> keptUntil, boolean oneOff) {
    static final Sighting POLLED = new Sighting(Optional.empty(), Optional.empty(), false);

    boolean outlives(Instant pollStart) {
      return keptUntil.isPresent() && pollStart.isBefore(keptUntil.get());
    }
  }

  /** Polls have failed since a time, last with this answer. */
  record Silence(Instant since, String answer, Cause cause) {}

  /** What a silence comes from. Only the first kind may mean that the chip is bad. */
  enum Cause {
    UNKNOWN,
    NOT_PERMITTED,
    /** The driver rates the chip as free of alarms, and only its list of codes fails. */
    CODES_ONLY,
    /** We initialised the driver again, and that failed or hangs. */
    OWN_INIT
  }

  HealthRecord {
    sightings = Map.copyOf(sightings);
  }

  /** A one-off fault has no recovery event, and lasts for {@code oneOffLife}. */
  HealthRecord afterEvent(FaultEvent event, Instant now, Duration oneOffLife) {
    boolean active = sightings.containsKey(event.code());
    if (!active
        && (event.kind() == FaultEvent.Kind.RECOVERED || sightings.size() >= MAX_SIGHTINGS)) {
      return this;
    }
    // A recovery only lets the next poll clear the code: the driver may still list it.
    Instant keptUntil =
        switch (event.kind()) {
          case RAISED -> now.plus(LISTING_DELAY);
          case ONE_OFF -> now.plus(oneOffLife);
          case RECOVERED -> now;
        };
    Sighting before = sightings.get(event.code());
    Optional<Severity> severity =
        before != null && event.kind() == FaultEvent.Kind.RECOVERED
            ? before.severity()
            : Optional.of(event.severity());
    boolean oneOff = event.kind() == FaultEvent.Kind.ONE_OFF && (before == null || before.oneOff());
    Map<FaultCode, Sighting> next = new HashMap<>(sightings);
    next.put(event.code(), new Sighting(severity, Optional.of(keptUntil), oneOff));
    return new HealthRecord(polled, lost, alarm, unexplained, next, silence);
  }

  HealthRecord afterPoll(Input.Polled poll, boolean initFailed, Instant now) {
    Optional<Severity> rating = poll.alarm().toOptional();
    if (initFailed && rating.isEmpty()) {
      return unanswered(poll.alarm(), Cause.OWN_INIT, now);
    }
    if (saysLost(poll.alarm()) || saysLost(poll.codes())) {
      return asLost();
    }
    // A query that this driver never answers leaves the other one to decide alone.
    if (rating.isEmpty() && !(poll.alarm() instanceof Reading.Unsupported)) {
      return unanswered(
          poll.alarm(), denied(poll.alarm()) ? Cause.NOT_PERMITTED : Cause.UNKNOWN, now);
    }
    if (poll.codes() instanceof Reading.Value<Set<FaultCode>> codes) {
      return answered(rating, codes.value(), poll.startedAt());
    }
    boolean clear = rating.equals(Optional.of(Severity.NONE));
    if (rating.isPresent()
        && (poll.codes() instanceof Reading.Unsupported || denied(poll.codes()))) {
      return answered(rating, clear ? Set.of() : sightings.keySet(), poll.startedAt());
    }
    return unanswered(poll.codes(), clear ? Cause.CODES_ONLY : Cause.UNKNOWN, now);
  }

  HealthRecord asLost() {
    return new HealthRecord(true, true, alarm, unexplained, sightings, Optional.empty());
  }

  /** Returns whether time or a repeated poll, rather than the hardware, may change this record. */
  boolean unsettled() {
    return !polled
        || silence.isPresent()
        || sightings.values().stream().anyMatch(sighting -> sighting.keptUntil().isPresent());
  }

  private HealthRecord answered(
      Optional<Severity> rating, Set<FaultCode> listed, Instant pollStart) {
    Map<FaultCode, Sighting> next = new HashMap<>();
    for (FaultCode code : listed) {
      Sighting before = sightings.get(code);
      next.put(
          code,
          before == null
              ? Sighting.POLLED
              : new Sighting(before.severity(), Optional.empty(), false));
    }
    sightings.forEach(
        (code, sighting) -> {
          if (sighting.outlives(pollStart)) {
            next.put(code, sighting);
          }
        });
    return new HealthRecord(
        true,
        false,
        rating,
        rating.filter(HealthRecord::isMajor).isPresent() && listed.isEmpty(),
        next,
        Optional.empty());
  }

  private HealthRecord unanswered(Reading<?> failure, Cause cause, Instant now) {
    Instant since =
        silence.filter(before -> before.cause() == cause).map(Silence::since).orElse(now);
    return new HealthRecord(
        true,
        lost,
        alarm,
        unexplained,
        sightings,
        Optional.of(new Silence(since, failure.describe(), cause)));
  }

  static boolean isMajor(Severity severity) {
    return severity == Severity.MAJOR || severity == Severity.CRITICAL;
  }

  static boolean saysLost(Reading<?> reading) {
    return reading instanceof Reading.Failed<?> failed && failed.code().isChipLost();
  }

  private static boolean denied(Reading<?> reading) {
    return reading instanceof Reading.Failed<?> failed && failed.code().isNotPermitted();
  }
}
