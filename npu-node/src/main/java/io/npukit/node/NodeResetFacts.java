package io.npukit.node;

import static java.util.Objects.requireNonNull;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.Vnpu;
import io.npukit.node.ledger.Idleness;
import io.npukit.node.reset.ResetFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The node's state, as the rules of a reset see it. Pure. */
record NodeResetFacts(NodeState node, Idleness idleness) implements ResetFacts {
  /** A chip that is booting, or that someone else is resetting, looks lost too. */
  private static final Duration LOST_PATIENCE = Duration.ofMinutes(1);

  private static final Comparator<FaultLevel> BY_EFFECT =
      Comparator.comparing(FaultLevel::availability).thenComparing(Comparator.naturalOrder());

  @Override
  public Set<PhysicalId> chips() {
    Set<PhysicalId> read = new HashSet<>();
    for (ChipRecord record : node.chips().values()) {
      if (record.hasAnswered()) {
        read.add(record.id());
      }
    }
    return read;
  }

  /** A chip that the driver no longer lists has no address that is sure to be its own. */
  @Override
  public Optional<Duration> need(PhysicalId chip) {
    ChipRecord record = record(chip);
    if (!node.settings().has(NodeSettings.Option.HOT_RESET) || !node.polls(record)) {
      return Optional.empty();
    }
    Optional<Duration> wait =
        switch (worstLevel(record)) {
          case RETRY_REQUEST, RESTART_JOB -> Optional.of(node.faults().policy().selfHealingTime());
          case RESTART_CHIP_WHEN_IDLE, RESTART_CHIP ->
              Optional.of(record.health().lost() ? LOST_PATIENCE : Duration.ZERO);
          default -> Optional.empty();
        };
    return wait.filter(any -> !node.isSeparated(chip));
  }

  @Override
  public boolean isWell(PhysicalId chip) {
    ChipRecord record = record(chip);
    return !record.health().lost()
        && record.health().silence().isEmpty()
        && worstLevel(record).availability() == Availability.AVAILABLE;
  }

  @Override
  public Set<PhysicalId> group(PhysicalId chip) {
    return node.resetGroup(chip);
  }

  @Override
  public Optional<String> objection(PhysicalId chip, Instant askedAfter) {
    ChipRecord record = record(chip);
    if (node.holds().paused()) {
      return Optional.of("the plugin is paused");
    }
    if (node.settings().excluded().contains(chip) || !node.serves(record.chip())) {
      return Optional.of("it is kept out of Kubernetes, so the plugin cannot tell who uses it");
    }
    if (node.settings().has(NodeSettings.Option.FOLLOWS_PODS)
        && node.occupancy().pods().isEmpty()) {
      return Optional.of("the API server has not shown the pods yet");
    }
    if (!node.survey().gaps().isEmpty()
        && node.product().orElseThrow().resetScope() != ResetScope.CHIP) {
      return Optional.of("the driver has not identified every chip that may go down with it");
    }
    return idleness
        .objection(chip)
        .or(() -> foreignVnpus(record))
        .or(() -> ownVnpus(record))
        .or(() -> processes(record, askedAfter))
        .or(
            () ->
                idleness.askedAt().filter(askedAfter::isBefore).isPresent()
                    ? Optional.empty()
                    : Optional.of("the kubelet has not been asked again yet"));
  }

  @Override
  public boolean hasAnsweredSince(PhysicalId chip, Instant time) {
    ChipRecord record = node.chips().get(chip);
    return record != null && record.answeredAt().filter(it -> !it.isBefore(time)).isPresent();
  }

  @Override
  public Duration bootPatience() {
    return node.faults().policy().bootPatience();
  }

  private Optional<String> foreignVnpus(ChipRecord record) {
    List<Vnpu> vnpus = record.details().vnpus().orElse(List.of());
    boolean foreign =
        node.hidesForeignVnpus(record)
            || vnpus.stream()
                .anyMatch(
                    vnpu -> node.slices().on(record.id()).stream().noneMatch(it -> it.is(vnpu)));
    return foreign
        ? Optional.of("it has vNPUs that the plugin did not make, and a reset could destroy them")
        : Optional.empty();
  }

  /** The driver refuses to reset a split chip, which would use up its attempts. */
  private Optional<String> ownVnpus(ChipRecord record) {
    return record.health().lost() || node.slices().on(record.id()).isEmpty()
        ? Optional.empty()
        : Optional.of("the vNPU of an ended pod has not been destroyed yet");
  }

  /** A lost chip cannot be asked, and nothing runs on it. */
  private static Optional<String> processes(ChipRecord record, Instant askedAfter) {
    if (record.health().lost()) {
      return Optional.empty();
    }
    if (record.details().processCount() > 0) {
      return Optional.of("the driver shows a process on it");
    }
    return record.details().processes().filter(it -> it.askedAt().isAfter(askedAfter)).isPresent()
        ? Optional.empty()
        : Optional.of("the driver has not listed its processes lately");
  }

  /** A fault that spares a running job does not hide one that a reset cures. */
  private FaultLevel worstLevel(ChipRecord record) {
    FaultLevel worst = FaultLevel.NONE;
    for (Fault fault : new FaultReader(node.faults()).faults(record)) {
      if (!fault.isLinkDown() && BY_EFFECT.compare(fault.level(), worst) > 0) {
        worst = fault.level();
      }
    }
    return worst;
  }

  private ChipRecord record(PhysicalId chip) {
    return requireNonNull(node.chips().get(chip));
  }
}
