package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Severity;
import io.npukit.node.policy.Escalation;
import io.npukit.node.policy.FaultPolicy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Gives a chip's faults their levels, by the policy's table and its rules. Pure. */
record FaultReader(FaultState state) {
  /** The code by which the vendor reports a chip that has dropped off the bus. */
  static final FaultCode HEARTBEAT_LOST = new FaultCode(0x40F84E00L);

  /** Returns the faults in order of code, with those that have cleared and a rule still holds. */
  List<Fault> faults(ChipRecord record) {
    HealthRecord health = record.health();
    List<Escalation> rules = state.escalationsOf(record.id());
    if (health.sightings().isEmpty()
        && !health.lost()
        && record.details().linkUp()
        && rules.isEmpty()) {
      return List.of();
    }
    Map<FaultCode, Fault> faults = new TreeMap<>();
    if (health.lost()) {
      faults.put(
          HEARTBEAT_LOST, fault(HEARTBEAT_LOST, HealthRecord.Sighting.POLLED, health.alarm()));
    }
    health.sightings().forEach((code, seen) -> faults.put(code, fault(code, seen, health.alarm())));
    if (!record.details().linkUp()) {
      // Bad network health has no code of its own, and shows only once it counts.
      state
          .policy()
          .levelOf(FaultPolicy.LINK_DOWN)
          .filter(level -> level.compareTo(FaultLevel.HARMLESS) > 0)
          .ifPresent(
              level ->
                  faults.put(
                      FaultPolicy.LINK_DOWN, new Fault(FaultPolicy.LINK_DOWN, level, true, false)));
    }
    faults.keySet().removeAll(state.of(record.id()).suppressed());
    for (Escalation rule : rules) {
      if (rule.level() != FaultLevel.MANUALLY_SEPARATE) {
        faults.merge(
            rule.code(),
            new Fault(rule.code(), rule.level(), true, false),
            (own, raised) -> own.level().compareTo(raised.level()) >= 0 ? own : raised);
      }
    }
    return List.copyOf(faults.values());
  }

  /** Returns the rule that has separated the chip. */
  Optional<Escalation> separation(PhysicalId chip) {
    for (Escalation rule : state.escalationsOf(chip)) {
      if (rule.level() == FaultLevel.MANUALLY_SEPARATE) {
        return Optional.of(rule);
      }
    }
    return Optional.empty();
  }

  static boolean isLinked(List<Fault> faults) {
    return faults.isEmpty()
        || faults.stream()
            .noneMatch(
                fault -> fault.isLinkDown() && fault.level().compareTo(FaultLevel.HARMLESS) > 0);
  }

  /**
   * A code that the table lacks keeps new work away. It ends the running job too, unless the driver
   * itself rates it as minor at worst: in its event, or by rating the chip's worst alarm so.
   */
  private Fault fault(FaultCode code, HealthRecord.Sighting sighting, Optional<Severity> alarm) {
    Optional<FaultLevel> listed = state.policy().levelOf(code);
    if (listed.isPresent()) {
      return new Fault(code, listed.get(), true, sighting.oneOff());
    }
    boolean minor =
        sighting
            .severity()
            .or(() -> alarm)
            .filter(rating -> !HealthRecord.isMajor(rating))
            .isPresent();
    return new Fault(
        code, minor ? FaultLevel.PRE_SEPARATE : FaultLevel.SEPARATE, false, sighting.oneOff());
  }
}
