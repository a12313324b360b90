package io.npukit.node;

import io.npukit.node.ledger.Claim;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The one writer. Inputs are applied one at a time, and nothing but the pure step runs under the
 * lock, so no caller ever waits here for the driver, a disk or the network. Thread-safe.
 */
final class NodeStore {
  private final InstantSource clock;
  private final Tally tally = new Tally();
  private volatile NodeState state;
  private volatile NodeSnapshot snapshot;

  NodeStore(NodeState initial, InstantSource clock) {
    this.clock = clock;
    this.state = initial;
    this.snapshot = initial.snapshot(clock.instant());
  }

  /** Returns the snapshot that follows from the input. */
  synchronized NodeSnapshot apply(Input input) {
    return apply(input, clock.instant());
  }

  private synchronized NodeSnapshot apply(Input input, Instant now) {
    NodeState before = state;
    state = Transitions.step(before, input, now);
    NodeSnapshot next = state.snapshotAfter(before, snapshot, input, now);
    if (!next.equals(snapshot) || !state.remembersTheSameAs(before)) {
      notifyAll();
    }
    snapshot = next;
    return next;
  }

  /**
   * Records a grant, in one step with its check.
   *
   * @throws RefusalException if the container must not get the chips
   */
  synchronized void claim(Input.Claimed claim) throws RefusalException {
    Instant now = clock.instant();
    Optional<String> objection = Claims.objection(state, claim.grant(), now);
    apply(claim, now);
    if (objection.isPresent()) {
      throw new RefusalException(objection.get() + ".");
    }
  }

  /**
   * Records a ResourceClaim's devices, in one step with their check.
   *
   * @throws RefusalException if it must not get them
   */
  synchronized void prepare(Claim claim) throws RefusalException {
    Instant now = clock.instant();
    Optional<String> objection = ClaimRules.objection(state, claim, now);
    if (objection.isPresent()) {
      throw new RefusalException(objection.get() + ".");
    }
    apply(new Input.ClaimPrepared(claim), now);
  }

  /** Waits until the snapshot differs from {@code seen}, and returns the latest. */
  synchronized NodeSnapshot awaitChange(NodeSnapshot seen) throws InterruptedException {
    while (snapshot.equals(seen)) {
      wait();
    }
    return snapshot;
  }

  /** Waits for a state that passes a test of what is stored or shown, or of the resets. */
  synchronized NodeState await(Predicate<NodeState> test) throws InterruptedException {
    while (!test.test(state)) {
      wait();
    }
    return state;
  }

  /** Has the callers of {@link #await} test again, for a test that rests on more than the state. */
  synchronized void wakeWaiters() {
    notifyAll();
  }

  NodeState state() {
    return state;
  }

  NodeSnapshot snapshot() {
    return snapshot;
  }

  Tally tally() {
    return tally;
  }

  Instant now() {
    return clock.instant();
  }
}
