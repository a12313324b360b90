package io.npukit.node;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Tenancy;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** The step from a state and an input to the next state. Pure: it is handed the time. */
record Transitions(FaultTable table) {

  NodeState step(NodeState state, Input input, Instant now) {
    NodeState next = apply(state.withTenancy(state.tenancy().at(now)), input, now);
    return forgetPassingOver(noteFailures(next, now), now);
  }

  private NodeState apply(NodeState state, Input input, Instant now) {
    if (input instanceof Input.Polled poll) {
      return update(
          state,
          poll.chip(),
          chip ->
              chip.missing()
                  ? chip
                  : chip.with(chip.health().afterPoll(poll, state.initFailed(), now)));
    }
    if (input instanceof Input.Inspected answers) {
      return update(state, answers.chip(), chip -> chip.with(answers));
    }
    if (input instanceof Input.Measured measured) {
      return update(state, measured.chip(), chip -> chip.with(measured.capacity()));
    }
    if (input instanceof Input.Addressed addressed) {
      return update(state, addressed.chip(), chip -> chip.with(addressed.addressing()));
    }
    if (input instanceof Input.Signalled signal) {
      return update(
          state,
          signal.event().chip(),
          chip ->
              state.polls(chip)
                  ? chip.with(
                      chip.health().afterEvent(signal.event(), now, state.settings().pollPeriod()))
                  : chip);
    }
    if (input instanceof Input.Scanned scan) {
      return scanned(state, scan.inventory(), scan.host());
    }
    if (input instanceof Input.DriverUnavailable unavailable) {
      return state.withDriver(unavailable.status(), state.initFailed());
    }
    if (input instanceof Input.InitFailed failure) {
      return state.withDriver(failure.status(), true);
    }
    return applyToHolders(state, input, now);
  }

  private NodeState applyToHolders(NodeState state, Input input, Instant now) {
    Tenancy tenancy = state.tenancy();
    Holds holds = state.holds();
    if (input instanceof Input.Checkpointed checkpoint) {
      return state.withTenancy(tenancy.withCheckpoint(checkpoint.entries(), now));
    }
    if (input instanceof Input.Listed listing) {
      return state.withTenancy(tenancy.withListing(listing.pods(), now));
    }
    if (input instanceof Input.PodsSeen seen) {
      return state.withTenancy(tenancy.withPods(seen.pods(), now));
    }
    if (input instanceof Input.Offered offer) {
      return passOver(state, state.occupancy().aliases().chipsOf(offer.tokens()));
    }
    if (input instanceof Input.Claimed claim) {
      return claimed(state, claim.grant(), now);
    }
    if (input instanceof Input.Revoked revocation) {
      return state.withTenancy(tenancy.revoked(revocation.grant()));
    }
    if (input instanceof Input.Separated list) {
      return state.withHolds(new Holds(list.chips(), holds.chips(), holds.links()));
    }
    if (input instanceof Input.RecoveriesShown shown) {
      return state.withHolds(
          new Holds(
              holds.separated(),
              holds.chips().withShown(shown.chips()),
              holds.links().withShown(shown.links())));
    }
    throw new IllegalArgumentException("No transition for " + input);
  }

  private static NodeState scanned(NodeState state, Inventory inventory, HostFacts host) {
    NavigableMap<PhysicalId, ChipRecord> chips = new TreeMap<>();
    state
        .chips()
        .forEach(
            (id, known) -> chips.put(id, isGone(known, inventory) ? known.asMissing() : known));
    for (Chip chip : inventory.chips()) {
      ChipRecord known = state.chips().get(chip.physicalId());
      chips.put(chip.physicalId(), known == null ? ChipRecord.firstSeen(chip) : known.seenAs(chip));
    }
    List<Chip> all = chips.values().stream().map(ChipRecord::chip).toList();
    // The family names the resource that pods hold, so a late chip cannot change it.
    Optional<Product> product =
        state.product().map(known -> Product.of(known.family(), all)).or(() -> Product.of(all));
    return new NodeState(
        state.settings(),
        product.isPresent() || all.isEmpty() ? DriverStatus.WORKING : unsupported(all),
        false,
        product,
        product.map(known -> ContainerSetup.of(known, host, state.settings().injection())),
        host,
        inventory.gaps(),
        chips,
        state.tenancy(),
        state.holds());
  }

  /** A scan with gaps proves a chip gone only if another chip has taken its address. */
  private static boolean isGone(ChipRecord known, Inventory inventory) {
    return inventory.complete()
        || inventory.chips().stream()
            .anyMatch(chip -> chip.address().equals(known.chip().address()));
  }

  private static DriverStatus unsupported(List<Chip> chips) {
    return DriverStatus.broken(
        "This node's chips are "
            + chips.stream().map(chip -> '"' + chip.name() + '"').distinct().collect(joining(", "))
            + ", a family that npukit does not support. Run the vendor's plugin on this node.");
  }

  private NodeState claimed(NodeState state, Grant grant, Instant now) {
    ChipJudge judge = new ChipJudge(table, state, now);
    Set<PhysicalId> own =
        grant
            .owner()
            .map(owner -> state.tenancy().ledger().of(owner.podUid()).chips())
            .orElse(Set.of());
    boolean granted =
        grant.chips().stream()
            .filter(chip -> !own.contains(chip))
            .map(state.chips()::get)
            .allMatch(chip -> chip != null && judge.isAvailable(chip));
    return granted
        ? state.withTenancy(state.tenancy().granted(grant, now))
        : passOver(state, grant.chips());
  }

  private NodeState noteFailures(NodeState state, Instant now) {
    if (!state.settings().holdsRecovered()) {
      return state;
    }
    ChipJudge judge = new ChipJudge(table, state, now);
    Holds holds = state.holds();
    return state.withHolds(
        new Holds(
            holds.separated(),
            holds.chips().withFailed(where(state, judge::hasFailed)),
            holds.links().withFailed(where(state, chip -> !ChipJudge.isLinked(chip)))));
  }

  private static Set<PhysicalId> where(NodeState state, Predicate<ChipRecord> test) {
    return state.chips().values().stream()
        .filter(test)
        .map(record -> record.chip().physicalId())
        .collect(toSet());
  }

  /** Marks them all; {@link #forgetPassingOver} then clears those that are fit for new work. */
  private static NodeState passOver(NodeState state, Set<PhysicalId> ids) {
    NodeState next = state;
    for (PhysicalId id : ids) {
      next = update(next, id, chip -> chip.withPassedOver(true));
    }
    return next;
  }

  private NodeState forgetPassingOver(NodeState state, Instant now) {
    if (where(state, ChipRecord::passedOver).isEmpty()) {
      return state;
    }
    ChipJudge judge = new ChipJudge(table, state, now);
    NodeState next = state;
    for (ChipRecord chip : state.chips().values()) {
      if (chip.passedOver() && judge.isAvailable(chip)) {
        next = update(next, chip.chip().physicalId(), fit -> fit.withPassedOver(false));
      }
    }
    return next;
  }

  private static NodeState update(
      NodeState state, PhysicalId id, UnaryOperator<ChipRecord> change) {
    ChipRecord known = state.chips().get(id);
    if (known == null) {
      return state;
    }
    NavigableMap<PhysicalId, ChipRecord> chips = new TreeMap<>(state.chips());
    chips.put(id, change.apply(known));
    return state.withChips(chips);
  }
}
