package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.Occupancy;
import io.npukit.node.ledger.Tenancy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Everything that is known of the node. Immutable; {@link Transitions} derives the next one. */
record NodeState(
    NodeSettings settings,
    DriverStatus driver,
    boolean initFailed,
    Optional<Product> product,
    Optional<ContainerSetup> setup,
    HostFacts host,
    List<String> gaps,
    NavigableMap<PhysicalId, ChipRecord> chips,
    Tenancy tenancy,
    Holds holds) {

  NodeState {
    gaps = List.copyOf(gaps);
    chips = Collections.unmodifiableNavigableMap(new TreeMap<>(chips));
  }

  static NodeState initial(NodeSettings settings, Ledger ledger, Holds holds) {
    return new NodeState(
        settings,
        DriverStatus.STARTING,
        false,
        Optional.empty(),
        Optional.empty(),
        HostFacts.NONE,
        List.of(),
        new TreeMap<>(),
        Tenancy.of(settings.followsPods() ? ledger : ledger.withoutPods()),
        settings.holdsRecovered()
            ? holds
            : new Holds(holds.separated(), Holds.Recovery.NONE, Holds.Recovery.NONE));
  }

  NodeState withDriver(DriverStatus next, boolean nextInitFailed) {
    return new NodeState(
        settings, next, nextInitFailed, product, setup, host, gaps, chips, tenancy, holds);
  }

  NodeState withChips(NavigableMap<PhysicalId, ChipRecord> next) {
    return new NodeState(
        settings, driver, initFailed, product, setup, host, gaps, next, tenancy, holds);
  }

  NodeState withTenancy(Tenancy next) {
    return new NodeState(
        settings, driver, initFailed, product, setup, host, gaps, chips, next, holds);
  }

  NodeState withHolds(Holds next) {
    return new NodeState(
        settings, driver, initFailed, product, setup, host, gaps, chips, tenancy, next);
  }

  Occupancy occupancy() {
    return tenancy.occupancy(chips.keySet());
  }

  /** Returns whether the chip is of the one family that this node serves. */
  boolean serves(Chip chip) {
    return product.isPresent() && chip.family().equals(Optional.of(product.get().family()));
  }

  /** Returns whether the driver is to be asked about the chip. */
  boolean polls(ChipRecord record) {
    return !record.missing()
        && serves(record.chip())
        && !settings.excluded().contains(record.chip().physicalId());
  }

  NodeSnapshot snapshot(FaultTable table, Instant now) {
    ChipJudge judge = new ChipJudge(table, this, now);
    List<ChipStatus> verdicts = new ArrayList<>();
    boolean surveyed = product.isPresent();
    for (ChipRecord record : chips.values()) {
      verdicts.add(judge.judge(record));
      surveyed &= record.health().polled() || !polls(record);
    }
    return new NodeSnapshot(driver, product, setup, gaps, verdicts, surveyed, judge.occupancy());
  }
}
