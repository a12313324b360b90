package io.npukit.node;

import static java.util.stream.Collectors.joining;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.Inventory;
import io.npukit.dcmi.PhysicalId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What the driver's words do to the state. Pure. */
final class DriverTransitions {
  private DriverTransitions() {}

  static NodeState step(NodeState state, Input.FromDriver input, Instant now) {
    Survey survey = state.survey();
    if (input instanceof Input.Polled poll) {
      // A chip that we have taken down answers as a lost one would.
      return state.withChip(
          poll.chip(),
          chip ->
              chip.missing() || (state.isDown(chip.id()) && chip.health().polled())
                  ? chip
                  : chip.afterPoll(poll, survey.initFailed(), now));
    }
    if (input instanceof Input.Inspected answers) {
      return state.isDown(answers.chip())
          ? state
          : state.withChip(answers.chip(), chip -> chip.withDetails(it -> it.with(answers)));
    }
    if (input instanceof Input.VnpusListed listed) {
      return state.withChip(listed.chip(), chip -> chip.withDetails(it -> it.with(listed)));
    }
    if (input instanceof Input.Measured measured) {
      return state.withChip(
          measured.chip(), chip -> chip.withDetails(it -> it.with(measured.capacity())));
    }
    if (input instanceof Input.Addressed addressed) {
      return state.withChip(
          addressed.chip(), chip -> chip.withDetails(it -> it.with(addressed.addressing())));
    }
    if (input instanceof Input.Signalled signal) {
      return signalled(state, signal.event(), now);
    }
    if (input instanceof Input.Scanned scan) {
      return scanned(state, scan.inventory(), scan.host());
    }
    if (input instanceof Input.DriverUnavailable unavailable) {
      return state.with(survey.withDriver(unavailable.status(), survey.initFailed()));
    }
    if (input instanceof Input.InitFailed failure) {
      return state.with(survey.withDriver(failure.status(), true));
    }
    throw new IllegalArgumentException("No transition for " + input);
  }

  private static NodeState signalled(NodeState state, FaultEvent event, Instant now) {
    ChipRecord record = state.chips().get(event.chip());
    if (record == null || !state.polls(record) || state.isDown(event.chip())) {
      return state;
    }
    return state
        .with(record.hasAnswered() ? state.faults().signalled(event, now) : state.faults())
        .withChip(
            event.chip(),
            chip -> chip.with(chip.health().afterEvent(event, now, state.settings().pollPeriod())));
  }

  private static NodeState scanned(NodeState state, Inventory inventory, HostFacts host) {
    if (isAsBefore(state, inventory, host)) {
      return state;
    }
    Map<PhysicalId, ChipRecord> chips = new TreeMap<>();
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
    return state
        .withChips(chips)
        .with(
            new Survey(
                product.isPresent() || all.isEmpty() ? DriverStatus.WORKING : unsupported(all),
                false,
                product,
                product.map(known -> ContainerSetup.of(known, host, state.settings())),
                host,
                inventory.gaps()));
  }

  private static boolean isAsBefore(NodeState state, Inventory inventory, HostFacts host) {
    for (Chip chip : inventory.chips()) {
      ChipRecord known = state.chips().get(chip.physicalId());
      if (known == null || known.missing() || !known.chip().equals(chip)) {
        return false;
      }
    }
    Survey survey = state.survey();
    return inventory.chips().size() == state.chips().size()
        && survey.driver().equals(DriverStatus.WORKING)
        && survey.gaps().equals(inventory.gaps())
        && survey.host().equals(host);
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
}
