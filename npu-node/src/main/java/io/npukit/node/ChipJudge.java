package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.policy.Escalation;
import io.npukit.node.reset.ResetRules;
import io.npukit.node.reset.ResetStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;

/** Decides what a chip may be used for, from its own record, its holder and its holds. Pure. */
record ChipJudge(NodeState node, Occupancy occupancy, Instant now) {
  /** How long a chip in use stays listed healthy while the driver says nothing about it. */
  static final Duration SILENCE_GRACE = Duration.ofMinutes(1);

  static final String NOT_READ_YET = "its health has not been read yet";

  static final String LEFT_TO_CLAIM =
      "a ResourceClaim from a time with -dra holds it; it is offered again when the claim's pods have ended";

  private record Verdict(Availability availability, String reason) {}

  ChipJudge(NodeState node, Instant now) {
    this(node, node.occupancy(), now);
  }

  ChipStatus judge(ChipRecord record) {
    PhysicalId id = record.id();
    List<Fault> faults = faults(record);
    Optional<ResetStatus> reset =
        node.resets().concerns(id) ? resetRules().status(node.resets(), id) : Optional.empty();
    Verdict verdict = verdict(record, faults);
    if (verdict.availability() != Availability.UNLISTED && node.resets().runOf(id).isPresent()) {
      // A pod holds such a chip only if the run is long over, and its end could not be saved.
      boolean spared = verdict.availability().listedHealthy() && occupancy.held().contains(id);
      verdict =
          new Verdict(
              spared ? Availability.DRAINING : Availability.WITHDRAWN, reset.orElseThrow().text());
    } else if (verdict.availability() == Availability.DRAINING && !inUse(record)) {
      verdict = new Verdict(Availability.WITHDRAWN, verdict.reason());
    }
    if (verdict.availability().listedHealthy()
        && !node.settings().has(NodeSettings.Option.DRA)
        && occupancy.ledger().claimed().contains(id)) {
      verdict = new Verdict(Availability.UNLISTED, LEFT_TO_CLAIM);
    }
    Integer numaNode = node.survey().host().numaNodes().get(id);
    return new ChipStatus(
        record.chip(),
        verdict.availability(),
        verdict.reason(),
        faults,
        record.health().silence().isEmpty(),
        FaultReader.isLinked(faults) && !node.holds().links().chips().contains(id),
        numaNode == null ? OptionalInt.empty() : OptionalInt.of(numaNode),
        record.details().capacity(),
        record.details().addressing(),
        holds(record, faults),
        record.details().vnpus().orElse(List.of()),
        reset,
        record.details().processCount() > 0);
  }

  ResetRules resetRules() {
    return new ResetRules(new NodeResetFacts(node, node.tenancy().idleness(occupancy, now)), now);
  }

  /** Returns whether the chip is fit for new work; who holds it has no part in that. */
  boolean isAvailable(ChipRecord record) {
    return node.resets().runOf(record.id()).isEmpty()
        && verdict(record, faults(record)).availability() == Availability.AVAILABLE;
  }

  /** Returns whether the chip itself has failed, so that the kubelet is told it is unhealthy. */
  boolean hasFailed(ChipRecord record) {
    List<Fault> faults = faults(record);
    Availability own = ownVerdict(record, faults).availability();
    return own == Availability.WITHDRAWN
        || (own == Availability.DRAINING
            && occupancy.pods().isPresent()
            && describe(record, faults, Availability.DRAINING).isPresent()
            && !inUse(record));
  }

  boolean isLinked(ChipRecord record) {
    return FaultReader.isLinked(faults(record));
  }

  private List<Fault> faults(ChipRecord record) {
    return new FaultReader(node.faults()).faults(record);
  }

  private Set<Hold> holds(ChipRecord record, List<Fault> faults) {
    Set<Hold> holds = EnumSet.noneOf(Hold.class);
    if (whySeparated(record).isPresent()) {
      holds.add(Hold.SEPARATED);
    }
    if (node.holds().chips().chips().contains(record.id())
        && ownVerdict(record, faults).availability() == Availability.AVAILABLE) {
      holds.add(Hold.RECOVERED);
    }
    if (node.holds().links().chips().contains(record.id()) && FaultReader.isLinked(faults)) {
      holds.add(Hold.LINK_RECOVERED);
    }
    return holds;
  }

  private Verdict verdict(ChipRecord record, List<Fault> faults) {
    Verdict own = ownVerdict(record, faults);
    if (own.availability() == Availability.UNLISTED) {
      return own;
    }
    Optional<String> separated = whySeparated(record);
    if (separated.isPresent()) {
      return new Verdict(
          Availability.WITHDRAWN,
          own.reason().isEmpty() ? separated.get() : own.reason() + "; and " + separated.get());
    }
    boolean held = node.holds().chips().chips().contains(record.id());
    if (own.availability() != Availability.AVAILABLE) {
      return held ? new Verdict(Availability.WITHDRAWN, own.reason()) : own;
    }
    if (held) {
      return new Verdict(
          Availability.WITHDRAWN,
          "it has recovered, and -autoStowing=false holds it; delete the Node's recover label"
              + " to release it");
    }
    return node.holds().paused()
        ? new Verdict(Availability.DRAINING, "the plugin is paused; run `npukit resume`")
        : own;
  }

  private Optional<String> whySeparated(ChipRecord record) {
    Optional<Escalation> rule = new FaultReader(node.faults()).separation(record.id());
    if (rule.isEmpty() && !node.holds().separated().chips().contains(record.id())) {
      return Optional.empty();
    }
    return Optional.of(
        rule.map(it -> "it is separated because " + it.reason()).orElse("it is separated by hand")
            + "; to release it, run `npukit release "
            + record.id().value()
            + "` or take it out of ManuallySeparateNPU in the node's device-info ConfigMap");
  }

  /** Leaves out what an admin has ordered, or has yet to. */
  private Verdict ownVerdict(ChipRecord record, List<Fault> faults) {
    Optional<String> unlisted = whyUnlisted(record);
    if (unlisted.isPresent()) {
      return new Verdict(Availability.UNLISTED, unlisted.get());
    }
    Optional<String> broken =
        whyBroken(record).or(() -> describe(record, faults, Availability.WITHDRAWN));
    if (broken.isPresent()) {
      return new Verdict(Availability.WITHDRAWN, broken.get());
    }
    return record
        .health()
        .silence()
        .map(this::silent)
        .or(
            () ->
                describe(record, faults, Availability.DRAINING)
                    .or(() -> node.survey().setup().flatMap(ContainerSetup::problem))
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
    if (node.hidesVnpus(record)) {
      return Optional.of(
          "it is split into vNPUs, which the driver does not list; check it with npu-smi");
    }
    return record.health().polled() ? Optional.empty() : Optional.of(NOT_READ_YET);
  }

  private static Optional<String> whyBroken(ChipRecord record) {
    if (record.missing()) {
      return Optional.of("the driver no longer lists it; check the card with npu-smi and dmesg");
    }
    if (record.health().lost()) {
      return Optional.of(
          "it is lost, booting or being reset (fault "
              + FaultReader.HEARTBEAT_LOST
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
    boolean held = occupancy.held().contains(record.id());
    // Once the pods are known they decide: a kubelet that has lost its checkpoint offers chips in
    // use, and a scheduler must not find a chip healthy that no pod holds and none can get.
    return occupancy.pods().isPresent()
        ? held
        : !record.passedOver() && (held || record.details().processCount() > 0);
  }

  private Optional<String> describe(ChipRecord record, List<Fault> faults, Availability effect) {
    StringJoiner text = new StringJoiner(", ");
    for (Fault fault : faults) {
      if (effectOf(fault) == effect) {
        text.add(fault.describe() + rulesOn(record, fault));
      }
    }
    return text.length() == 0 ? Optional.empty() : Optional.of(text.toString());
  }

  private String rulesOn(ChipRecord record, Fault fault) {
    for (Escalation rule : node.faults().escalationsOf(record.id())) {
      if (rule.code().equals(fault.code()) && rule.level() == fault.level()) {
        return " because " + rule.reason();
      }
    }
    return "";
  }

  /** A link concerns only jobs across nodes. A reset that we will make can wait for the job. */
  private Availability effectOf(Fault fault) {
    if (fault.isLinkDown()) {
      return Availability.AVAILABLE;
    }
    boolean waits =
        fault.level() == FaultLevel.RESTART_CHIP_WHEN_IDLE
            && node.settings().has(NodeSettings.Option.HOT_RESET);
    return waits ? Availability.DRAINING : fault.level().availability();
  }
}
