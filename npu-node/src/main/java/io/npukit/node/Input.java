package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Token;
import java.time.Instant;
import java.util.List;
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

  /** The queries for a chip's addresses ended. */
  record Addressed(PhysicalId chip, Addressing addressing) implements Input {}

  /** The kubelet's checkpoint was read. */
  record Checkpointed(List<Holding> entries) implements Input {}

  /** The kubelet's pod resources were read. */
  record Listed(List<ListedPod> pods) implements Input {}

  /** The API server showed the node's pods that ask for chips. */
  record PodsSeen(List<PodFacts> pods) implements Input {}

  /** The kubelet offered these tokens to a new pod. */
  record Offered(Set<Token> tokens) implements Input {}

  /** A container asked for chips. It gets them only if those new to its pod are all available. */
  record Claimed(Grant grant) implements Input {}

  /** A grant could not be saved, so the container did not get it. */
  record Revoked(Grant grant) implements Input {}

  /** The admin's list of separated chips was read. */
  record Separated(Set<PhysicalId> chips) implements Input {}

  /** The lists of recovered chips and links, from which the admin releases them, were read. */
  record RecoveriesShown(Set<PhysicalId> chips, Set<PhysicalId> links) implements Input {}
}
