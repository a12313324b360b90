package io.npukit.node;

import static java.util.Objects.requireNonNull;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.NodeSettings.Option;
import io.npukit.node.ledger.Aliases;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Tenancy;
import io.npukit.node.policy.FaultPolicy;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import io.npukit.node.vnpu.Slices;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Everything that is known of the node. Immutable; {@link Transitions} derives the next one.
 *
 * @param occupancy what follows from the tenancy and the chips, kept because most steps need it
 */
record NodeState(
    NodeSettings settings,
    Survey survey,
    NavigableMap<PhysicalId, ChipRecord> chips,
    FaultState faults,
    Tenancy tenancy,
    Holds holds,
    Resets resets,
    Slices slices,
    Occupancy occupancy) {

  static NodeState initial(NodeSettings settings, FaultPolicy policy, Stored stored, Instant now) {
    Ledger ledger = stored.ledger();
    Tenancy tenancy = Tenancy.of(settings.has(Option.FOLLOWS_PODS) ? ledger : ledger.withoutPods());
    return new NodeState(
        settings,
        Survey.NONE,
        Collections.emptyNavigableMap(),
        FaultState.stored(policy, stored.histories()),
        tenancy,
        settings.has(Option.HOLDS_RECOVERED)
            ? stored.holds()
            : stored.holds().withRecoveries(Holds.Held.NONE, Holds.Held.NONE),
        stored.resets().resumed(now),
        Slices.of(stored.slices(), now),
        tenancy.occupancy(Set.of()));
  }

  Stored stored() {
    // The kubelet's checkpoint gives back the other grants.
    Ledger ledger = tenancy.ledger().where(it -> it.pod().isPresent() || it.isAliased());
    return new Stored(ledger, holds, faults.histories(), resets.stored(), slices.all());
  }

  /** Returns whether the resets, and all that is stored, are the same in both. */
  boolean remembersTheSameAs(NodeState other) {
    return resets.equals(other.resets)
        && holds.equals(other.holds)
        && faults.histories().equals(other.faults.histories())
        && slices.equals(other.slices)
        && tenancy.ledger().equals(other.tenancy.ledger());
  }

  NodeState with(Survey next) {
    return next.equals(survey)
        ? this
        : new NodeState(settings, next, chips, faults, tenancy, holds, resets, slices, occupancy)
            .recounted();
  }

  NodeState with(FaultState next) {
    return new NodeState(settings, survey, chips, next, tenancy, holds, resets, slices, occupancy);
  }

  NodeState with(Tenancy next) {
    return next.equals(tenancy)
        ? this
        : new NodeState(settings, survey, chips, faults, next, holds, resets, slices, occupancy)
            .recounted();
  }

  /**
   * Takes in a source's answer, given the pods as the API server last showed them. Once those are
   * known, they and the ledger alone make the occupancy.
   */
  NodeState with(Tenancy next, Optional<List<PodFacts>> pods) {
    return pods.isPresent()
            && pods.equals(occupancy.pods())
            && next.ledger().equals(tenancy.ledger())
        ? new NodeState(settings, survey, chips, faults, next, holds, resets, slices, occupancy)
        : with(next);
  }

  NodeState with(Holds next) {
    return new NodeState(settings, survey, chips, faults, tenancy, next, resets, slices, occupancy);
  }

  NodeState with(Resets next) {
    return new NodeState(settings, survey, chips, faults, tenancy, holds, next, slices, occupancy);
  }

  NodeState with(Slices next) {
    return new NodeState(settings, survey, chips, faults, tenancy, holds, resets, next, occupancy);
  }

  NodeState withChips(Map<PhysicalId, ChipRecord> next) {
    return next.equals(chips) ? this : withRecords(new TreeMap<>(next)).recounted();
  }

  /** Changes what is known of one chip, other than its identity. */
  NodeState withChip(PhysicalId id, UnaryOperator<ChipRecord> change) {
    ChipRecord known = chips.get(id);
    if (known == null) {
      return this;
    }
    ChipRecord changed = change.apply(known);
    NavigableMap<PhysicalId, ChipRecord> records = new TreeMap<>(chips);
    records.put(id, changed);
    NodeState next = withRecords(records);
    return changed.details().capacity().equals(known.details().capacity())
        ? next
        : next.recounted();
  }

  private NodeState withRecords(NavigableMap<PhysicalId, ChipRecord> own) {
    return new NodeState(
        settings,
        survey,
        Collections.unmodifiableNavigableMap(own),
        faults,
        tenancy,
        holds,
        resets,
        slices,
        occupancy);
  }

  /** Works out the occupancy anew. */
  NodeState recounted() {
    Occupancy next =
        tenancy.occupancy(
            settings.has(Option.DYNAMIC_VNPUS)
                ? Aliases.cores(offeredChips(), coresPerChip().orElse(0))
                : Aliases.wholeChips(chips.keySet()));
    return next.equals(occupancy)
        ? this
        : new NodeState(settings, survey, chips, faults, tenancy, holds, resets, slices, next);
  }

  Optional<Product> product() {
    return survey.product();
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
    faults.histories().keySet().stream().filter(this::isSeparated).forEach(separated::add);
    return separated;
  }

  boolean isSeparated(PhysicalId chip) {
    return holds.separated().chips().contains(chip)
        || new FaultReader(faults).separation(chip).isPresent();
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
    Set<PhysicalId> group = new TreeSet<>();
    for (ChipRecord other : chips.values()) {
      if (scope.takesDown(reset, other)) {
        group.add(other.id());
      }
    }
    return group;
  }

  /** Returns whether time alone will change the state soon. */
  boolean isTimed() {
    for (ChipRecord record : chips.values()) {
      if (judgesByTime(record)) {
        return true;
      }
    }
    return resets.run().isPresent() || faults.isTimed();
  }

  /** Returns whether we are resetting the chip, so that it only seems lost. */
  boolean isDown(PhysicalId chip) {
    return resets.runOf(chip).filter(Run::isDown).isPresent();
  }

  /** Returns whether device nodes show vNPUs on a chip whose driver has never listed them. */
  boolean hidesVnpus(ChipRecord record) {
    return record.details().vnpus().isEmpty() && survey.host().showsVnpuOf(record.id(), id -> true);
  }

  /** Returns whether some of those device nodes have an ID that is not on our record. */
  boolean hidesForeignVnpus(ChipRecord record) {
    List<Integer> ours = slices.on(record.id()).stream().map(it -> it.id().value()).toList();
    return hidesVnpus(record) && survey.host().showsVnpuOf(record.id(), id -> !ours.contains(id));
  }

  private List<PhysicalId> offeredChips() {
    return chips.values().stream()
        .filter(record -> serves(record.chip()) && !settings.excluded().contains(record.id()))
        .map(ChipRecord::id)
        .toList();
  }

  /** Returns whether the two differ at most in when their sources were asked. */
  boolean saysTheSameAs(NodeState other) {
    if (!sharesContextWith(other) || chips.size() != other.chips.size()) {
      return false;
    }
    for (ChipRecord record : chips.values()) {
      if (!other.has(record)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the time, or the age of an answer, has a part in the chip's verdict. */
  private boolean judgesByTime(ChipRecord record) {
    return record.health().silence().isPresent() || resets.neededSince().containsKey(record.id());
  }

  private boolean sharesContextWith(NodeState other) {
    return faults.equals(other.faults)
        && occupancy.equals(other.occupancy)
        && resets.equals(other.resets)
        && holds.equals(other.holds)
        && slices.equals(other.slices)
        && survey.equals(other.survey);
  }

  private boolean has(ChipRecord record) {
    ChipRecord own = chips.get(record.id());
    return own != null && (own.equals(record) || own.saysTheSameAs(record));
  }

  NodeSnapshot snapshot(Instant now) {
    ChipJudge judge = new ChipJudge(this, now);
    List<ChipStatus> verdicts = new ArrayList<>(chips.size());
    chips.values().forEach(record -> verdicts.add(judge.judge(record)));
    return snapshotOf(verdicts);
  }

  /**
   * Returns the snapshot after a step, without judging again the chips that are as they were. What
   * time alone does to a verdict shows at the next input that marks time.
   */
  NodeSnapshot snapshotAfter(NodeState before, NodeSnapshot shown, Input input, Instant now) {
    if (!sharesContextWith(before) || chips.size() != before.chips.size()) {
      return snapshot(now);
    }
    List<ChipStatus> verdicts = new ArrayList<>(chips.size());
    boolean same = true;
    for (ChipRecord record : chips.values()) {
      ChipStatus old = shown.chips().get(verdicts.size());
      boolean known = before.has(record);
      ChipStatus next =
          known && !(input.marksTime() && judgesByTime(record))
              ? old
              : new ChipJudge(this, now).judge(record);
      same &= known && next.equals(old);
      verdicts.add(next);
    }
    return same ? shown : snapshotOf(verdicts);
  }

  private NodeSnapshot snapshotOf(List<ChipStatus> verdicts) {
    boolean polled = true;
    boolean measured = !settings.has(Option.DYNAMIC_VNPUS);
    for (ChipRecord record : chips.values()) {
      polled &= record.health().polled() || !polls(record);
      measured |= record.details().capacity().isPresent();
    }
    return new NodeSnapshot(
        holds.paused() ? DriverStatus.PAUSED : survey.driver(),
        product(),
        survey.setup(),
        survey.gaps(),
        verdicts,
        product().isPresent() && polled && measured,
        occupancy,
        slices.all());
  }
}
