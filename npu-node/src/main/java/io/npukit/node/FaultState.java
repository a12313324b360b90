package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.policy.Escalation;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.policy.FaultPolicy;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The fault policy, and what its rules remember of each chip.
 *
 * @param escalations what follows from the histories, kept because every verdict needs it
 * @param acquainted the chips whose health and link have both been read since the start
 */
record FaultState(
    FaultPolicy policy,
    Map<PhysicalId, FaultHistory> histories,
    Map<PhysicalId, List<Escalation>> escalations,
    Set<PhysicalId> acquainted) {

  FaultState {
    histories = Map.copyOf(histories);
    escalations = Map.copyOf(escalations);
    acquainted = Set.copyOf(acquainted);
  }

  static FaultState stored(FaultPolicy policy, Map<PhysicalId, FaultHistory> histories) {
    Map<PhysicalId, List<Escalation>> escalations = new HashMap<>();
    histories.forEach((chip, history) -> escalations.put(chip, history.escalations()));
    return new FaultState(policy, histories, escalations, Set.of());
  }

  List<Escalation> escalationsOf(PhysicalId chip) {
    return escalations.getOrDefault(chip, List.of());
  }

  FaultHistory of(PhysicalId chip) {
    return histories.getOrDefault(chip, FaultHistory.NONE);
  }

  FaultState withPolicy(FaultPolicy next) {
    return new FaultState(next, histories, escalations, acquainted);
  }

  FaultState released(PhysicalId chip) {
    return with(chip, of(chip).released());
  }

  FaultState signalled(FaultEvent event, Instant now) {
    return with(event.chip(), of(event.chip()).signalled(policy, event.code(), event.kind(), now));
  }

  /**
   * The chip must have answered: until then it shows no faults, which would pass for a recovery.
   */
  FaultState observing(ChipRecord record, Instant now) {
    PhysicalId chip = record.id();
    Set<FaultCode> active = record.activeCodes();
    if (acquainted.contains(chip)) {
      return with(chip, of(chip).observe(policy, active, now));
    }
    FaultState next = with(chip, of(chip).found(policy, active, now));
    Set<PhysicalId> known = new HashSet<>(acquainted);
    return record.details().inspected() && known.add(chip)
        ? new FaultState(policy, next.histories(), next.escalations(), known)
        : next;
  }

  boolean isTimed() {
    return !histories.isEmpty() && histories.values().stream().anyMatch(FaultHistory::isTimed);
  }

  private FaultState with(PhysicalId chip, FaultHistory history) {
    if (history.equals(of(chip))) {
      return this;
    }
    Map<PhysicalId, FaultHistory> next = new HashMap<>(histories);
    next.put(chip, history);
    next.remove(chip, FaultHistory.NONE);
    Map<PhysicalId, List<Escalation>> imposed = new HashMap<>(escalations);
    imposed.put(chip, history.escalations());
    return new FaultState(policy, next, imposed, acquainted);
  }
}
