package io.npukit.node;

import static java.util.stream.Collectors.joining;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Severity;
import io.npukit.node.ledger.Occupancy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;

/** Decides what a chip may be used for, from its own record, its holder and its holds. Pure. */
record ChipJudge(FaultTable table, NodeState node, Occupancy occupancy, Instant now) {
  /** How long a chip in use stays listed healthy while the driver says nothing about it. */
  static final Duration SILENCE_GRACE = Duration.ofMinutes(1);

  static final String NOT_READ_YET = "its health has not been read yet";

  /** The code by which the vendor reports a chip that has dropped off the bus. */
  private static final FaultCode HEARTBEAT_LOST = new FaultCode(0x40F84E00L);

  static final FaultCode LINK_DOWN = new FaultCode(0x81078603L);

  private record Verdict(Availability availability, String reason) {}

  ChipJudge(FaultTable table, NodeState node, Instant now) {
    this(table, node, node.occupancy(), now);
  }

  ChipStatus judge(ChipRecord record) {
    PhysicalId id = record.chip().physicalId();
    List<Fault> faults = faults(record.health());
    Verdict verdict = verdict(record, faults);
    if (verdict.availability() == Availability.DRAINING && !inUse(record)) {
      verdict = new Verdict(Availability.WITHDRAWN, verdict.reason());
    }
    Integer numaNode = node.host().numaNodes().get(id);
    return new ChipStatus(
        record.chip(),
        verdict.availability(),
        verdict.reason(),
        faults,
        record.health().silence().isEmpty(),
        isLinked(record) && !node.holds().links().failed().contains(id),
        numaNode == null ? OptionalInt.empty() : OptionalInt.of(numaNode),
        record.details().capacity(),
        record.details().addressing(),
        holds(record, faults));
  }

  /**
   * Returns whether the chip itself has failed, so that the kubelet is told that it is unhealthy.
   */
  boolean hasFailed(ChipRecord record) {
    List<Fault> faults = faults(record.health());
    Availability own = ownVerdict(record, faults).availability();
    return own == Availability.WITHDRAWN
        || (own == Availability.DRAINING
            && describe(faults, Availability.DRAINING).isPresent()
            && !inUse(record));
  }

  static boolean isLinked(ChipRecord record) {
    return record.details().linkUp() && !record.health().sightings().containsKey(LINK_DOWN);
  }

  private Set<Hold> holds(ChipRecord record, List<Fault> faults) {
    PhysicalId id = record.chip().physicalId();
    Set<Hold> holds = EnumSet.noneOf(Hold.class);
    if (node.holds().separated().contains(id)) {
      holds.add(Hold.SEPARATED);
    }
    if (node.holds().chips().failed().contains(id)
        && ownVerdict(record, faults).availability() == Availability.AVAILABLE) {
      holds.add(Hold.RECOVERED);
    }
    if (node.holds().links().failed().contains(id) && isLinked(record)) {
      holds.add(Hold.LINK_RECOVERED);
    }
    return holds;
  }

  /** Returns whether the chip is fit for new work; who holds it has no part in that. */
  boolean isAvailable(ChipRecord record) {
    return verdict(record, faults(record.health())).availability() == Availability.AVAILABLE;
  }

  private Verdict verdict(ChipRecord record, List<Fault> faults) {
    Verdict own = ownVerdict(record, faults);
    PhysicalId id = record.chip().physicalId();
    if (!own.availability().listedHealthy()) {
      return own;
    }
    if (node.holds().separated().contains(id)) {
      return new Verdict(
          Availability.WITHDRAWN,
          "it is separated by hand; take it out of ManuallySeparateNPU in the node's device-info"
              + " ConfigMap to release it");
    }
    if (!node.holds().chips().failed().contains(id)) {
      return own;
    }
    return new Verdict(
        Availability.WITHDRAWN,
        own.availability() == Availability.AVAILABLE
            ? "it has recovered, and -autoStowing=false holds it; delete the Node's recover label"
                + " to release it"
            : own.reason());
  }

  /** Leaves out what an admin has ordered, or has yet to. */
  private Verdict ownVerdict(ChipRecord record, List<Fault> faults) {
    Optional<String> unlisted = whyUnlisted(record);
    if (unlisted.isPresent()) {
      return new Verdict(Availability.UNLISTED, unlisted.get());
    }
    Optional<String> broken = whyBroken(record).or(() -> describe(faults, Availability.WITHDRAWN));
    if (broken.isPresent()) {
      return new Verdict(Availability.WITHDRAWN, broken.get());
    }
    return record
        .health()
        .silence()
        .map(this::silent)
        .or(
            () ->
                describe(faults, Availability.DRAINING)
                    .or(() -> node.setup().flatMap(ContainerSetup::problem))
                    .map(reason -> new Verdict(Availability.DRAINING, reason)))
        .orElse(new Verdict(Availability.AVAILABLE, ""));
  }

  private Optional<String> whyUnlisted(ChipRecord record) {
    Chip chip = record.chip();
    if (node.settings().excluded().contains(chip.physicalId())) {
      return Optional.of("the admin has excluded it");
    }
    if (!node.serves(chip)) {
      return Optional.of(
          chip.family().isEmpty()
              ? "it is a \"" + chip.name() + "\", a family that npukit does not support"
              : "it is a \"" + chip.name() + "\", of another family than the node's other chips");
    }
    if (isSplit(record)) {
      return Optional.of(
          "it is split into vNPUs, which this version does not serve; destroy them with npu-smi"
              + " to have it served whole");
    }
    return record.health().polled() ? Optional.empty() : Optional.of(NOT_READ_YET);
  }

  /** Where the driver has never told, the vNPUs' device nodes do. */
  private boolean isSplit(ChipRecord record) {
    return record
        .details()
        .vnpus()
        .map(count -> count > 0)
        .orElseGet(() -> node.host().showsVnpuOf(record.chip().physicalId()));
  }

  private static Optional<String> whyBroken(ChipRecord record) {
    if (record.missing()) {
      return Optional.of("the driver no longer lists it; check the card with npu-smi and dmesg");
    }
    if (record.health().lost()) {
      return Optional.of(
          "it is lost, booting or being reset (fault "
              + HEARTBEAT_LOST
              + "); reset it if it does not return");
    }
    if (record.health().unexplained()) {
      return Optional.of(
          "the driver reports a serious alarm without a fault code; check it with npu-smi");
    }
    return Optional.empty();
  }

  /** A silence that says nothing against the chip never ends a job. */
  private Verdict silent(HealthRecord.Silence silence) {
    boolean overdue =
        silence.cause() == HealthRecord.Cause.UNKNOWN
            && !now.isBefore(silence.since().plus(SILENCE_GRACE));
    String reason =
        silence.cause() == HealthRecord.Cause.NOT_PERMITTED
            ? "the plugin may not read its health ("
                + silence.answer()
                + "); run it privileged as root"
            : "the driver does not answer for it ("
                + silence.answer()
                + "); check the driver with npu-smi and dmesg";
    return new Verdict(overdue ? Availability.WITHDRAWN : Availability.DRAINING, reason);
  }

  private boolean inUse(ChipRecord record) {
    boolean held = occupancy.held().contains(record.chip().physicalId());
    // Once the pods are known they decide: a kubelet that has lost its checkpoint offers chips in
    // use, and a scheduler must not find a chip healthy that no pod holds and none can get.
    return occupancy.pods().isPresent()
        ? held
        : !record.passedOver() && (held || record.details().processes() > 0);
  }

  private List<Fault> faults(HealthRecord health) {
    List<Fault> faults = new ArrayList<>();
    health
        .sightings()
        .forEach((code, sighting) -> faults.add(fault(code, sighting, health.alarm())));
    if (health.lost() && !health.sightings().containsKey(HEARTBEAT_LOST)) {
      faults.add(fault(HEARTBEAT_LOST, HealthRecord.Sighting.POLLED, health.alarm()));
    }
    faults.sort(Comparator.comparing(Fault::code));
    return faults;
  }

  /**
   * A code that the table lacks keeps new work away. It ends the running job too, unless the driver
   * itself rates it as minor at worst: in its event, or by rating the chip's worst alarm so.
   */
  private Fault fault(FaultCode code, HealthRecord.Sighting sighting, Optional<Severity> alarm) {
    Optional<FaultLevel> listed = table.levelOf(code);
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

  private static Optional<String> describe(List<Fault> faults, Availability effect) {
    if (faults.isEmpty()) {
      return Optional.empty();
    }
    String text =
        faults.stream()
            .filter(fault -> fault.level().availability() == effect)
            .map(Fault::describe)
            .collect(joining(", "));
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }
}
