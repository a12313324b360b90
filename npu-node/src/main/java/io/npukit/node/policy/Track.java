package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one code has done on one chip, and what the rules have made of it.
 *
 * @param counted the occurrences that count towards the frequency rule, oldest first
 * @param frequent what the frequency rule has imposed
 * @param lasting what the duration rule has imposed
 */
record Track(
    FaultCode code,
    Episode episode,
    Echo echo,
    List<Instant> counted,
    Optional<Penalty> frequent,
    Optional<Penalty> lasting) {

  private static final Duration SOON = Duration.ofMinutes(5);

  Track {
    counted = List.copyOf(counted);
  }

  static Track blank(FaultCode code) {
    return new Track(code, Episode.NEVER, Echo.NONE, List.of(), Optional.empty(), Optional.empty());
  }

  /** Drops what has run out, and follows the policy as it is now. */
  Track aged(FaultPolicy policy, Instant now) {
    Episode latest = episode.notAfter(now);
    Optional<FrequencyRule> rule = policy.frequencyRule(code);
    List<Instant> kept = new ArrayList<>();
    for (Instant time : counted) {
      if (rule.isPresent() && !now.isAfter(time.plus(rule.get().window()))) {
        kept.add(Episode.earlier(time, now));
      }
    }
    return new Track(
        code,
        latest,
        echo,
        kept,
        frequent.flatMap(it -> it.under(rule)).filter(it -> it.holds(latest, now)),
        lasting
            .flatMap(it -> policy.durationRule(code).map(it::under))
            .filter(it -> it.holds(latest, now)));
  }

  Track polled(FaultPolicy policy, boolean active, Instant now) {
    if (active == episode.isActive()) {
      return this;
    }
    return active
        ? occurred(policy, episode.foundByPoll(now), now)
        : with(episode.missedByPoll(now), echo).aged(policy, now);
  }

  Track signalled(FaultPolicy policy, FaultEvent.Kind kind, Instant now) {
    Episode next = episode.after(kind, now);
    return episode.isFollowedBy(kind, now) ? occurred(policy, next, now) : with(next, echo);
  }

  /** Decides whether a bus error is an echo of the chip's memory error. */
  Track compared(FaultPolicy policy, Track memory, Instant now) {
    if (!echo.suppresses()) {
      return this;
    }
    boolean concerned = Echo.concerns(policy, code);
    boolean waited = now.isAfter(episode.began().plus(Echo.WINDOW));
    if (echo.dropped()) {
      // A bus error that outlives the memory error is a fault of its own.
      boolean explained = !waited || memory.episode.isActive() || memory.lasting.isPresent();
      return concerned && explained && episode.isActive() ? this : with(episode, Echo.NONE);
    }
    if (concerned && Echo.areClose(memory.episode.began(), episode.began())) {
      return with(episode, episode.isActive() ? Echo.DROPPED : Echo.NONE);
    }
    if (concerned && !waited) {
      return this;
    }
    Track track = with(episode, Echo.NONE);
    for (int i = 0; i < echo.held(); i++) {
      track = track.countedUnlessTimed(policy, now);
    }
    return track.aged(policy, now);
  }

  /** Applies the duration rule if the fault has outlasted its timeout. */
  Track timed(FaultPolicy policy, Instant now) {
    return runningRule(policy)
        .filter(rule -> now.isAfter(episode.began().plus(rule.timeout())))
        .map(rule -> overdue(policy, Penalty.lasting(code, rule), now))
        .orElse(this);
  }

  /** Applies the duration rule at once. */
  Track ofUnknownAge(FaultPolicy policy, Instant now) {
    return runningRule(policy)
        .map(rule -> overdue(policy, Penalty.ofUnknownAge(code, rule), now))
        .orElse(this);
  }

  Track released() {
    return new Track(code, episode, echo, List.of(), Optional.empty(), lasting);
  }

  boolean isTimed(FaultPolicy policy, Instant now) {
    return echo.held() > 0
        || runningRule(policy).isPresent()
        || escalations().flatMap(it -> it.until().stream()).anyMatch(now.plus(SOON)::isAfter);
  }

  boolean isWorthKeeping(FaultPolicy policy, Instant now) {
    return episode.isActive()
        || echo.suppresses()
        || !counted.isEmpty()
        || frequent.isPresent()
        || lasting.isPresent()
        || (policy.hasRuleFor(code) && episode.isRecent(now));
  }

  Stream<Escalation> escalations() {
    return Stream.concat(frequent.stream(), lasting.stream())
        .map(it -> new Escalation(code, it.level(), it.reason(), it.until(episode)));
  }

  private Optional<DurationRule> runningRule(FaultPolicy policy) {
    return episode.isActive() && lasting.isEmpty() && !echo.suppresses()
        ? policy.durationRule(code)
        : Optional.empty();
  }

  private Track occurred(FaultPolicy policy, Episode next, Instant now) {
    boolean shown = episode.isActive() && !echo.suppresses();
    if (shown || !Echo.concerns(policy, code)) {
      return with(next, echo).countedUnlessTimed(policy, now);
    }
    // The wait runs from the first occurrence, or a steady stream of them would never show.
    Instant began = echo.held() > 0 ? episode.began() : now;
    return with(
        new Episode(began, next.ended(), next.heard(), next.awaitsEvent()), echo.withOneMore());
  }

  private Track overdue(FaultPolicy policy, Penalty penalty, Instant now) {
    return new Track(code, episode, echo, counted, frequent, Optional.of(penalty))
        .counted(policy, now);
  }

  /** A code with a duration rule counts once for each timeout instead. */
  private Track countedUnlessTimed(FaultPolicy policy, Instant now) {
    return policy.durationRule(code).isPresent() ? this : counted(policy, now);
  }

  private Track counted(FaultPolicy policy, Instant now) {
    Optional<FrequencyRule> rule = policy.frequencyRule(code);
    if (rule.isEmpty()) {
      return this;
    }
    List<Instant> times = new ArrayList<>(counted);
    times.add(now);
    if (times.size() < rule.get().times()) {
      return new Track(code, episode, echo, times, frequent, lasting);
    }
    Penalty penalty = frequent.filter(Penalty::isManual).orElse(Penalty.frequent(code, rule.get()));
    return new Track(code, episode, echo, List.of(), Optional.of(penalty), lasting);
  }

  private Track with(Episode nextEpisode, Echo nextEcho) {
    return new Track(code, nextEpisode, nextEcho, counted, frequent, lasting);
  }
}
