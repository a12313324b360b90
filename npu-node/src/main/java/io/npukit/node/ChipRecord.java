package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.policy.FaultPolicy;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * All that is known of one chip. A chip that was seen once keeps its record.
 *
 * @param chip its identity at the last scan that found it
 * @param missing whether the driver has stopped listing it
 * @param answeredAt when the last health poll that got an answer began
 * @param passedOver whether the kubelet has offered it to a new pod while it was unfit for one,
 *     which shows that no pod holds it, whatever the other sources say
 */
record ChipRecord(
    Chip chip,
    boolean missing,
    HealthRecord health,
    Optional<Instant> answeredAt,
    ChipDetails details,
    boolean passedOver) {

  static ChipRecord firstSeen(Chip chip) {
    return new ChipRecord(
        chip, false, HealthRecord.UNKNOWN, Optional.empty(), ChipDetails.UNKNOWN, false);
  }

  PhysicalId id() {
    return chip.physicalId();
  }

  boolean hasAnswered() {
    return answeredAt.isPresent() || health.lost();
  }

  /** Returns the codes that the policy's rules count, with those that stand for a state. */
  Set<FaultCode> activeCodes() {
    Set<FaultCode> active = new HashSet<>(health.sightings().keySet());
    if (health.lost()) {
      active.add(FaultReader.HEARTBEAT_LOST);
    }
    if (!details.linkUp()) {
      active.add(FaultPolicy.LINK_DOWN);
    }
    return active;
  }

  /** Returns whether the two differ at most in when the driver was asked. */
  boolean saysTheSameAs(ChipRecord other) {
    return missing == other.missing
        && passedOver == other.passedOver
        && answeredAt.isPresent() == other.answeredAt.isPresent()
        && chip.equals(other.chip)
        && health.equals(other.health)
        && details.saysTheSameAs(other.details);
  }

  ChipRecord seenAs(Chip found) {
    return new ChipRecord(found, false, health, answeredAt, details, passedOver);
  }

  ChipRecord asMissing() {
    return new ChipRecord(chip, true, health.asLost(), answeredAt, details, passedOver);
  }

  ChipRecord with(HealthRecord next) {
    return new ChipRecord(chip, missing, next, answeredAt, details, passedOver);
  }

  ChipRecord afterPoll(Input.Polled poll, boolean initFailed, Instant now) {
    HealthRecord next = health.afterPoll(poll, initFailed, now);
    boolean answered = next.silence().isEmpty() && !next.lost();
    return new ChipRecord(
        chip,
        missing,
        next,
        answered ? Optional.of(poll.startedAt()) : answeredAt,
        details,
        passedOver);
  }

  ChipRecord withDetails(UnaryOperator<ChipDetails> change) {
    return new ChipRecord(chip, missing, health, answeredAt, change.apply(details), passedOver);
  }

  ChipRecord withPassedOver(boolean next) {
    return new ChipRecord(chip, missing, health, answeredAt, details, next);
  }
}
