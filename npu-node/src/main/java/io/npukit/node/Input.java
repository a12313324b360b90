package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Something that happened. Inputs are the only way in which the node's state changes. */
sealed interface Input {
  /** The driver cannot be used, or has nothing to drive. */
  record DriverUnavailable(DriverStatus status) implements Input {}

  /** Initialising the driver again failed or hangs, so no chip can answer until a scan succeeds. */
  record InitFailed(DriverStatus status) implements Input {}

  /** The driver listed its chips. */
  record Scanned(Inventory inventory, HostFacts host) implements Input {}

  /** A health poll ended. */
  record Polled(
      PhysicalId chip, Instant startedAt, Reading<Severity> alarm, Reading<Set<FaultCode>> codes)
      implements Input {}

  /** The queries beside health ended; each is empty if it got no answer or was not made. */
  record Inspected(
      PhysicalId chip,
      Optional<Integer> vnpus,
      Optional<Integer> processes,
      Optional<Boolean> linkUp)
      implements Input {}

  /** The queries for a chip's size ended. */
  record Measured(PhysicalId chip, Capacity capacity) implements Input {}

  /** The driver sent a fault event. */
  record Signalled(FaultEvent event) implements Input {}

  /** A source listed all the chips that it knows to be held. */
  record Held(HolderSource source, Set<PhysicalId> chips) implements Input {}

  /** The kubelet offered these chips to a new pod. */
  record Offered(Set<PhysicalId> chips) implements Input {}

  /** A container asked for these chips. It gets them only if all are available. */
  record Claimed(Set<PhysicalId> chips) implements Input {}
}
