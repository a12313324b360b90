package io.npukit.node;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.policy.FaultPolicy;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import io.npukit.node.vnpu.Slices;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Everything that is known of the node. Immutable; {@link Transitions} derives the next one. */
record NodeState(
    NodeSettings settings,
    Survey survey,
    NavigableMap<PhysicalId, ChipRecord> chips,
    FaultState faults,
    Tenancy tenancy,
    Holds holds,
    Resets resets,
    Slices slices) {

  static NodeState initial(NodeSettings settings, FaultPolicy policy, Stored stored, Instant now) {
    Ledger ledger = stored.ledger();
    return new NodeState(
        settings,
        Survey.NONE,
        Collections.emptyNavigableMap(),
        new FaultState(policy, stored.histories(), Set.of()),
        Tenancy.of(settings.has(Option.FOLLOWS_PODS) ? ledger : ledger.withoutPods()),
        settings.has(Option.HOLDS_RECOVERED)
            ? stored.holds()
            : stored.holds().withRecoveries(Holds.Held.NONE, Holds.Held.NONE),
        stored.resets().resumed(now),
        Slices.of(stored.slices(), now));
  }

  Stored stored() {
    // The kubelet's checkpoint gives back the other grants.
    Ledger ledger = tenancy.ledger().where(it -> it.pod().isPresent() || it.isAliased());
    return new Stored(ledger, holds, faults.histories(), resets.stored(), slices.all());
  }

  NodeState with(Survey next) {
    return new NodeState(settings, next, chips, faults, tenancy, holds, resets, slices);
  }

  NodeState with(FaultState next) {
    return new NodeState(settings, survey, chips, next, tenancy, holds, resets, slices);
  }

  NodeState with(Tenancy next) {
    return new NodeState(settings, survey, chips, faults, next, holds, resets, slices);
  }

  NodeState with(Holds next) {
    return new NodeState(settings, survey, chips, faults, tenancy, next, resets, slices);
  }

  NodeState with(Resets next) {
    return new NodeState(settings, survey, chips, faults, tenancy, holds, next, slices);
  }

  NodeState with(Slices next) {
    return new NodeState(settings, survey, chips, faults, tenancy, holds, resets, next);
  }

  NodeState withChips(Map<PhysicalId, ChipRecord> next) {
    NavigableMap<PhysicalId, ChipRecord> copy =
        Collections.unmodifiableNavigableMap(new TreeMap<>(next));
    return new NodeState(settings, survey, copy, faults, tenancy, holds, resets, slices);
  }

  NodeState withChip(PhysicalId id, UnaryOperator<ChipRecord> change) {
    ChipRecord known = chips.get(id);
    if (known == null) {
      return this;
    }
    Map<PhysicalId, ChipRecord> next = new TreeMap<>(chips);
    next.put(id, change.apply(known));
    return withChips(next);
  }

  Optional<Product> product() {
    return survey.product();
  }

  Occupancy occupancy() {
    return tenancy.occupancy(
        settings.has(Option.DYNAMIC_VNPUS)
            ? Aliases.cores(offeredChips(), coresPerChip().orElse(0))
            : Aliases.wholeChips(chips.keySet()));
  }

  Optional<Integer> coresPerChip() {
    return chips.values().stream()
        .flatMap(record -> record.details().capacity().stream())
        .flatMap(size -> size.aiCores().toOptional().stream())
        .findFirst();
  }

  /** Returns the chips that wait for an admin's release, or for the end of a rule's time. */
  Set<PhysicalId> separated() {
    Set<PhysicalId> separated = new TreeSet<>(holds.separated().chips());
    faults
        .histories()
        .forEach(
            (chip, history) -> {
              if (history.escalations().stream()
                  .anyMatch(it -> it.level() == FaultLevel.MANUALLY_SEPARATE)) {
                separated.add(chip);
              }
            });
    return separated;
  }

  /** Returns whether the chip is of the one family that this node serves. */
  boolean serves(Chip chip) {
    return product().isPresent() && chip.family().equals(Optional.of(product().get().family()));
  }

  /** Returns whether the driver is to be asked about the chip. */
  boolean polls(ChipRecord record) {
    return !record.missing() && serves(record.chip()) && !settings.excluded().contains(record.id());
  }

  /** Returns every chip that goes down with this one, itself included. */
  Set<PhysicalId> resetGroup(PhysicalId chip) {
    ResetScope scope = product().orElseThrow().resetScope();
    ChipRecord reset = requireNonNull(chips.get(chip));
    return chips.values().stream()
        .filter(other -> scope.takesDown(reset, other))
        .map(ChipRecord::id)
        .collect(toSet());
  }

  /** Returns whether time alone will change the state soon. */
  boolean isTimed() {
    return faults.isTimed() || resets.run().isPresent() || !resets.neededSince().isEmpty();
  }

  /** Returns whether we are resetting the chip, so that it only seems lost. */
  boolean isDown(PhysicalId chip) {
    return resets.runOf(chip).filter(Run::isDown).isPresent();
  }

  /** Returns whether device nodes show vNPUs on a chip whose driver has never listed them. */
  boolean hidesVnpus(ChipRecord record) {
    return record.details().vnpus().isEmpty() && survey.host().showsVnpuOf(record.id());
  }

  private List<PhysicalId> offeredChips() {
    return chips.values().stream()
        .filter(record -> serves(record.chip()) && !settings.excluded().contains(record.id()))
        .map(ChipRecord::id)
        .toList();
  }

  NodeSnapshot snapshot(Instant now) {
    ChipJudge judge = new ChipJudge(this, now);
    boolean surveyed =
        product().isPresent()
            && chips.values().stream().allMatch(it -> it.health().polled() || !polls(it))
            && (!settings.has(Option.DYNAMIC_VNPUS)
                || chips.values().stream().anyMatch(it -> it.details().capacity().isPresent()));
    return new NodeSnapshot(
        holds.paused() ? DriverStatus.PAUSED : survey.driver(),
        product(),
        survey.setup(),
        survey.gaps(),
        chips.values().stream().map(judge::judge).toList(),
        surveyed,
        judge.occupancy(),
        slices.all());
  }
}
