package io.npukit.node.reset;

import io.npukit.dcmi.PhysicalId;
import java.time.Instant;
import java.util.Set;

/**
 * One attempt to reset a group.
 *
 * @param cause the faulty chip, through which the driver is called
 * @param group every chip that goes down with it
 * @param since when the phase began
 */
public record Run(PhysicalId cause, Set<PhysicalId> group, Phase phase, Instant since) {
  /** The steps of an attempt, in order. */
  public enum Phase {
    /** Listed unhealthy, so that no new pod comes. One that comes all the same cancels the run. */
    WITHDRAWN,
    /** Found idle once more, and counted. The driver is being called. */
    ORDERED,
    /** The driver has been called. */
    BOOTING,
    /** The chips have booted, and their health is being read. */
    CHECKING
  }

  /** Copies the group. */
  public Run {
    group = Set.copyOf(group);
  }

  /** Returns whether it is too late to cancel. */
  public boolean hasBegun() {
    return phase != Phase.WITHDRAWN;
  }

  /** Returns whether the chips are down, so that the driver's answers about them mean nothing. */
  public boolean isDown() {
    return phase == Phase.ORDERED || phase == Phase.BOOTING;
  }

  Run enter(Phase next, Instant now) {
    return new Run(cause, group, next, now);
  }
}
