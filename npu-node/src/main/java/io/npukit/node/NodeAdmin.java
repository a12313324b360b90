package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.policy.PolicyKeeper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes an admin's orders for a node, whichever way they come. Thread-safe. */
public final class NodeAdmin {
  private final NodeStore store;
  private final Saver saver;
  private final PolicyKeeper policy;

  NodeAdmin(NodeStore store, Saver saver, PolicyKeeper policy) {
    this.store = store;
    this.saver = saver;
    this.policy = policy;
  }

  /**
   * Takes a chip out of use, also from under a job.
   *
   * @throws IOException if the order cannot be saved yet; it holds all the same
   */
  public void separate(PhysicalId chip) throws IOException {
    store.apply(new Input.Separated(chip));
    saver.save();
  }

  /**
   * Ends a chip's separation, and clears its counts of faults and resets.
   *
   * @throws IOException if the order cannot be saved yet; it holds all the same
   */
  public void release(PhysicalId chip) throws IOException {
    store.apply(new Input.Released(chip));
    saver.save();
  }

  /**
   * Withdraws the chips that no pod holds, or ends that. A node that starts paused never opens the
   * driver, so releasing the driver and loading it again each take a new process.
   *
   * @throws IOException if a reset is under way or the order cannot be saved; nothing has changed
   */
  public void setPaused(boolean paused) throws IOException {
    boolean before = store.state().holds().paused();
    store.apply(new Input.Paused(paused));
    if (store.state().holds().paused() != paused) {
      throw new IOException(
          "Chips are being reset. Try again when `npukit status` shows that done.");
    }
    try {
      saver.save();
    } catch (IOException e) {
      store.apply(new Input.Paused(before));
      throw e;
    }
  }

  /** Returns the chips that are separated, with any that the driver does not list. */
  public Set<PhysicalId> separated() {
    return store.state().separated();
  }

  /** Returns what {@link #recordSeparations} was last given, also by an earlier process. */
  public Set<PhysicalId> separationsShown() {
    return store.state().holds().separated().shown();
  }

  /**
   * Records the list of separated chips that the admin can edit, each time it is read or written. A
   * chip that has left it since the last call is released, and one that has joined it is separated.
   */
  public void recordSeparations(Set<PhysicalId> chips) {
    store.apply(new Input.SeparationsShown(chips));
  }

  /**
   * Records the lists that tell the admin of {@link Hold#RECOVERED} and {@link
   * Hold#LINK_RECOVERED}. A chip that has left its list since the last call is released.
   */
  public void recordRecoveries(Set<PhysicalId> chips, Set<PhysicalId> links) {
    store.apply(new Input.RecoveriesShown(chips, links));
  }

  /** Takes the data of the fault policy's ConfigMap; none if it is known to be absent. */
  public void overridePolicy(Map<String, String> data) {
    policy.override(data);
  }

  /** Returns what is wrong with the admin's present edits of the fault policy. */
  public List<String> policyProblems() {
    return policy.problems();
  }
}
