package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.policy.FaultPolicy;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The fault policy, and what its rules remember of each chip.
 *
 * @param acquainted the chips whose health and link have both been read since the start
 */
record FaultState(
    FaultPolicy policy, Map<PhysicalId, FaultHistory> histories, Set<PhysicalId> acquainted) {

  FaultState {
    histories = Map.copyOf(histories);
    acquainted = Set.copyOf(acquainted);
  }

  FaultHistory of(PhysicalId chip) {
    return histories.getOrDefault(chip, FaultHistory.NONE);
  }

  FaultState withPolicy(FaultPolicy next) {
    return new FaultState(next, histories, acquainted);
  }

  FaultState released(PhysicalId chip) {
    return with(chip, of(chip).released());
  }

  FaultState signalled(FaultEvent event, Instant now) {
    return with(event.chip(), of(event.chip()).signalled(policy, event.code(), event.kind(), now));
  }

  /** Before its first answer a chip shows no faults, which must not be taken for a recovery. */
  FaultState observing(ChipRecord record, Instant now) {
    PhysicalId chip = record.id();
    if (!record.hasAnswered()) {
      return this;
    }
    Set<FaultCode> active = record.activeCodes();
    if (acquainted.contains(chip)) {
      return with(chip, of(chip).observe(policy, active, now));
    }
    FaultState next = with(chip, of(chip).found(policy, active, now));
    Set<PhysicalId> known = new HashSet<>(acquainted);
    return record.details().inspected() && known.add(chip)
        ? new FaultState(policy, next.histories(), known)
        : next;
  }

  boolean isTimed() {
    return histories.values().stream().anyMatch(FaultHistory::isTimed);
  }

  private FaultState with(PhysicalId chip, FaultHistory history) {
    if (history.equals(of(chip))) {
      return this;
    }
    Map<PhysicalId, FaultHistory> next = new HashMap<>(histories);
    next.put(chip, history);
    next.remove(chip, FaultHistory.NONE);
    return new FaultState(policy, next, acquainted);
  }
}
