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

  NodeStore(NodeSettings settings, FaultTable table, InstantSource clock) {
    this.transitions = new Transitions(table);
    this.clock = clock;
    this.state = NodeState.initial(settings);
    this.snapshot = state.snapshot(table, clock.instant());
  }

  /** Returns the snapshot that follows from the input. */
  synchronized NodeSnapshot apply(Input input) {
    Instant now = clock.instant();
    state = transitions.step(state, input, now);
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
