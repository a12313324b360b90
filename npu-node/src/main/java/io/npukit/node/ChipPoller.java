package io.npukit.node;

import io.npukit.dcmi.Driver;
import io.npukit.dcmi.FaultEvent;
import io.npukit.dcmi.PhysicalId;
import java.util.Collections;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when chips are read. They are polled side by side, and health apart from the other
 * queries, so that one slow answer delays no other.
 */
final class ChipPoller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ChipPoller.class);

  private final NodeStore store;
  private final CoalescingPool health;
  private final CoalescingPool details;

  ChipPoller(Driver driver, NodeStore store, AddressLock addresses) {
    ChipReader reader = new ChipReader(driver, store, addresses);
    this.store = store;
    this.health = new CoalescingPool("health", 8, reader::readHealth);
    this.details = new CoalescingPool("details", 2, reader::readDetails);
  }

  void pollAll() {
    for (PhysicalId chip : store.state().chips().keySet()) {
      health.request(chip);
      details.request(chip);
    }
  }

  /** Polls the chips whose verdict cannot wait for the next period. */
  void pollUnsettled() {
    NodeState state = store.state();
    for (ChipRecord record : state.chips().values()) {
      boolean inRun = state.resets().runOf(record.id()).isPresent();
      if (state.polls(record) && (record.health().unsettled() || inRun)) {
        health.request(record.id());
      }
      if (inRun || awaitsIdleGroup(state, record)) {
        details.request(record.id());
      }
    }
  }

  /** A group that a pod holds can stay so for days, and is not asked about any more than usual. */
  private boolean awaitsIdleGroup(NodeState state, ChipRecord record) {
    Set<PhysicalId> held = store.snapshot().occupancy().held();
    for (PhysicalId needy : state.resets().neededSince().keySet()) {
      Set<PhysicalId> group = state.resetGroup(needy);
      if (group.contains(record.id()) && Collections.disjoint(group, held)) {
        return true;
      }
    }
    return false;
  }

  void onEvent(FaultEvent event) {
    store.apply(new Input.Signalled(event));
    health.request(event.chip());
    LOG.debug("Fault event: {}", event);
  }

  @Override
  public void close() {
    health.close();
    details.close();
  }
}
