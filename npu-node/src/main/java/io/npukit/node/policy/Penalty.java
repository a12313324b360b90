package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * A level that a rule has imposed.
 *
 * @param linger how long it stays once the fault is gone. If empty, a manual separation stays for
 *     good, and another level ends with the fault.
 */
record Penalty(FaultLevel level, String reason, Optional<Duration> linger) {
  static Penalty frequent(FaultCode code, FrequencyRule rule) {
    String reason =
        rule.times() == 1
            ? "fault " + code + " came, and its rule tolerates none"
            : "fault " + code + " came " + rule.times() + " times within " + words(rule.window());
    return new Penalty(rule.level(), reason, rule.release());
  }

  static Penalty lasting(FaultCode code, DurationRule rule) {
    String reason = "fault " + code + " lasted more than " + words(rule.timeout());
    return new Penalty(rule.level(), reason, Optional.of(rule.recovery()));
  }

  static Penalty ofUnknownAge(FaultCode code, DurationRule rule) {
    String reason = "fault " + code + " was already active when the plugin started";
    return new Penalty(rule.level(), reason, Optional.of(rule.recovery()));
  }

  boolean isManual() {
    return level == FaultLevel.MANUALLY_SEPARATE;
  }

  Penalty under(DurationRule rule) {
    return new Penalty(rule.level(), reason, Optional.of(rule.recovery()));
  }

  /** An edit of the policy neither separates a chip nor releases one. */
  Optional<Penalty> under(Optional<FrequencyRule> rule) {
    if (rule.isEmpty()) {
      return isManual() ? Optional.of(this) : Optional.empty();
    }
    Penalty edited = new Penalty(rule.get().level(), reason, rule.get().release());
    return Optional.of(edited.isManual() == isManual() ? edited : this);
  }

  Optional<Instant> until(Episode episode) {
    return episode.ended().flatMap(ended -> linger.map(ended::plus));
  }

  boolean holds(Episode episode, Instant now) {
    return episode.isActive() || until(episode).map(last -> !now.isAfter(last)).orElse(isManual());
  }

  private static String words(Duration time) {
    long seconds = time.toSeconds();
    if (seconds == 0 || seconds % 60 != 0) {
      return seconds + " s";
    }
    return seconds % 3600 == 0 ? time.toHours() + " h" : time.toMinutes() + " min";
  }
}
