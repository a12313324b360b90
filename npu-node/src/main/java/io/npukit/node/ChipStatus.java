package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.reset.ResetStatus;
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
    Set<Hold> holds,
    List<Vnpu> vnpus,
    Optional<ResetStatus> reset,
    boolean busy) {

  /**
   * Creates a verdict.
   *
   * @param chip the chip's identity
   * @param availability what it may be used for
   * @param reason why, with the remedy; empty if it is available
   * @param faults its active faults and those that a rule still holds, in order of code
   * @param answering false while the driver gives no answer about its health
   * @param networkHealthy false if its RoCE link is known to be down, or is held as such
   * @param numaNode its NUMA node, if the kernel knows it
   * @param capacity its size, once the driver has been asked
   * @param addressing its addresses, once the driver has been asked
   * @param holds what it waits for an admin to undo
   * @param vnpus what is carved out of it, by us or by others
   * @param reset where it stands, if it needs a reset or takes part in one
   * @param busy whether the driver last showed a process on it
   */
  public ChipStatus {
    faults = List.copyOf(faults);
    holds = Set.copyOf(holds);
    vnpus = List.copyOf(vnpus);
  }

  /** Returns the N of {@code /dev/davinciN}. */
  public PhysicalId id() {
    return chip.physicalId();
  }

  /** Returns whether it is unlisted only because a claim holds it, to which it is healthy. */
  public boolean isLeftToClaim() {
    return reason.equals(ChipJudge.LEFT_TO_CLAIM);
  }

  /** Returns the worst level among the active faults. */
  public FaultLevel level() {
    return faults.stream().map(Fault::level).max(Comparator.naturalOrder()).orElse(FaultLevel.NONE);
  }
}
