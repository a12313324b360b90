package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** The verdict on one chip, and what it rests on. Immutable. */
public record ChipStatus(
    Chip chip,
    Availability availability,
    String reason,
    List<Fault> faults,
    boolean answering,
    boolean networkHealthy,
    OptionalInt numaNode,
    Optional<Capacity> capacity,
    Optional<Addressing> addressing,
    Set<Hold> holds) {

  /**
   * Creates a verdict.
   *
   * @param chip the chip's identity
   * @param availability what it may be used for
   * @param reason why, with the remedy; empty if it is available
   * @param faults its active faults, in order of code
   * @param answering false while the driver gives no answer about its health
   * @param networkHealthy false if its RoCE link is known to be down, or is held as such
   * @param numaNode its NUMA node, if the kernel knows it
   * @param capacity its size, once the driver has been asked
   * @param addressing its addresses, once the driver has been asked
   * @param holds what it waits for an admin to undo
   */
  public ChipStatus {
    faults = List.copyOf(faults);
    holds = Set.copyOf(holds);
  }

  /** Returns the N of {@code /dev/davinciN}. */
  public PhysicalId id() {
    return chip.physicalId();
  }

  /** Returns the worst level among the active faults. */
  public FaultLevel level() {
    return faults.stream().map(Fault::level).max(Comparator.naturalOrder()).orElse(FaultLevel.NONE);
  }
}
