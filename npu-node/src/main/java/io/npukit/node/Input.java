package io.npukit.node;

import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.Severity;
import io.npukit.dcmi.Vnpu;
import io.npukit.dcmi.VnpuId;
import io.npukit.node.ledger.Claim;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedClaim;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Token;
import io.npukit.node.policy.FaultPolicy;
import io.npukit.node.vnpu.Slice;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Something that happened. Inputs are the only way in which the node's state changes. */
sealed interface Input {
  /** Returns whether it comes by the clock: a tick, or the outcome of a period's scan. */
  default boolean marksTime() {
    return this instanceof Tick
        || this instanceof Scanned
        || this instanceof DriverUnavailable
        || this instanceof InitFailed;
  }

  /** Time has passed. */
  record Tick() implements Input {}

  /** The driver has said something. */
  sealed interface FromDriver extends Input {}

  /** The kubelet or the API server has said something of pods. */
  sealed interface FromPods extends Input {}

  /** An admin has said something. */
  sealed interface FromAdmin extends Input {}

  /** One of our own effects has begun or ended. */
  sealed interface FromEffect extends Input {}

  /** The driver cannot be used, or has nothing to drive. */
  record DriverUnavailable(DriverStatus status) implements FromDriver {}

  /** Initialising the driver again failed or hangs, so no chip can answer until a scan succeeds. */
  record InitFailed(DriverStatus status) implements FromDriver {}

  /** The driver listed its chips. */
  record Scanned(Inventory inventory, HostFacts host) implements FromDriver {}

  /** A health poll ended. */
  record Polled(
      PhysicalId chip, Instant startedAt, Reading<Severity> alarm, Reading<Set<FaultCode>> codes)
      implements FromDriver {}

  /** The queries beside health ended; each is empty if it got no answer. */
  record Inspected(
      PhysicalId chip, Instant startedAt, Optional<Integer> processes, Optional<Boolean> linkUp)
      implements FromDriver {}

  /** The driver listed a chip's vNPUs. Of two listings, the one that began later counts. */
  record VnpusListed(PhysicalId chip, Instant startedAt, List<Vnpu> vnpus) implements FromDriver {}

  /** The queries for a chip's size ended. */
  record Measured(PhysicalId chip, Capacity capacity) implements FromDriver {}

  /** The queries for a chip's addresses ended. */
  record Addressed(PhysicalId chip, Addressing addressing) implements FromDriver {}

  /** The driver sent a fault event. */
  record Signalled(FaultEvent event) implements FromDriver {}

  /** The kubelet's checkpoint was read, or could not be. */
  record Checkpointed(Optional<List<Holding>> entries) implements FromPods {}

  /** The kubelet's pod resources were read, or could not be. */
  record Listed(Optional<List<ListedPod>> pods) implements FromPods {}

  /** The API server showed the node's pods that ask for chips. */
  record PodsSeen(List<PodFacts> pods) implements FromPods {}

  /** The kubelet offered these tokens to a new pod. */
  record Offered(Set<Token> tokens) implements FromPods {}

  /** A container asked for chips. It gets them unless {@link Claims} objects. */
  record Claimed(Grant grant) implements FromPods {}

  /** A grant could not be carried out, so the container has what it had before, if anything. */
  record Revoked(Grant grant, Optional<Grant> earlier) implements FromPods {}

  /** The kubelet asked for a ResourceClaim, which it will also have unprepared some day. */
  record ClaimAsked(Claim claim) implements FromPods {}

  /** A ResourceClaim's devices are known. It gets them unless {@link ClaimRules} objects. */
  record ClaimPrepared(Claim claim) implements FromPods {}

  /** A ResourceClaim's devices could not be recorded, so it did not get them. */
  record ClaimRevoked(Claim claim) implements FromPods {}

  /** A ResourceClaim's last pod on this node has ended. */
  record ClaimUnprepared(Claim claim) implements FromPods {}

  /** The kubelet's DRA checkpoint was read. */
  record ClaimsCheckpointed(List<Claim> claims) implements FromPods {}

  /** The kubelet's pod resources showed these uses of ResourceClaims. */
  record ClaimsListed(List<ListedClaim> claims) implements FromPods {}

  /** The list of separated chips in Kubernetes was read or written. */
  record SeparationsShown(Set<PhysicalId> chips) implements FromAdmin {}

  /** The lists of recovered chips and links, from which the admin releases them, were read. */
  record RecoveriesShown(Set<PhysicalId> chips, Set<PhysicalId> links) implements FromAdmin {}

  /** The admin took a chip out of use. */
  record Separated(PhysicalId chip) implements FromAdmin {}

  /** The admin ended a chip's separation, and cleared its counts of faults and resets. */
  record Released(PhysicalId chip) implements FromAdmin {}

  /** The admin paused or resumed the plugin. A reset that has begun keeps it from pausing. */
  record Paused(boolean paused) implements FromAdmin {}

  /** The admin changed the fault policy. */
  record PolicyChanged(FaultPolicy policy) implements FromAdmin {}

  /** A reset that was ordered has come this far. */
  enum ResetNews implements FromEffect {
    /** It could not be recorded in time, so the driver was not called. */
    ABANDONED,
    CALLED,
    UNSUPPORTED,
    BOOTED
  }

  /** A vNPU is ours, or is about to be. */
  record SliceRecorded(Slice slice) implements FromEffect {}

  /** A vNPU of ours is gone, or never came to be. */
  record SliceForgotten(VnpuId id) implements FromEffect {}
}
