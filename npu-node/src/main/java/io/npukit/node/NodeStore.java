package io.npukit.node;

import java.time.Instant;
import java.time.InstantSource;

/**
 * The one writer. Inputs are applied one at a time, and nothing but the pure step runs under the
 * lock, so no caller ever waits here for the driver, a disk or the network. Thread-safe.
 */
final class NodeStore {
  private final Transitions transitions;
  private final InstantSource clock;
  private volatile NodeState state;
  private volatile NodeSnapshot snapshot;

  NodeStore(NodeState initial, FaultTable table, InstantSource clock) {
    this.transitions = new Transitions(table);
    this.clock = clock;
    this.state = initial;
    this.snapshot = state.snapshot(table, clock.instant());
  }

  /** Returns the snapshot that follows from the input. */
  synchronized NodeSnapshot apply(Input input) {
    Instant now = clock.instant();
    Holds before = state.holds();
    state = transitions.step(state, input, now);
    if (!state.holds().equals(before)) {
      notifyAll();
    }
    NodeSnapshot next = state.snapshot(transitions.table(), now);
    if (!next.equals(snapshot)) {
      snapshot = next;
      notifyAll();
    }
    return next;
  }

  /** Waits until the snapshot differs from {@code seen}, and returns the latest. */
  synchronized NodeSnapshot awaitChange(NodeSnapshot seen) throws InterruptedException {
    while (snapshot.equals(seen)) {
      wait();
    }
    return snapshot;
  }

  /** Waits until the ledger or the holds differ from those of {@code seen}. */
  synchronized void awaitChangeToStore(NodeState seen) throws InterruptedException {
    while (state.holds().equals(seen.holds())
        && state.tenancy().ledger().equals(seen.tenancy().ledger())) {
      wait();
    }
  }

  NodeState state() {
    return state;
  }

  NodeSnapshot snapshot() {
    return snapshot;
  }

  Instant now() {
    return clock.instant();
  }
}
