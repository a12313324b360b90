package io.npukit.node;

import io.npukit.node.ledger.Ledger;
import io.npukit.node.store.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps on disk the part of the node's state that must outlive the process. Thread-safe. */
final class StateFolder {
  private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);
  private static final long RETRY_MILLIS = 2000;

  private final StateFile<Ledger> ledger;
  private final StateFile<Holds> holds;

  StateFolder(Path folder) {
    this.ledger = new StateFile<>(folder, new LedgerFormat());
    this.holds = new StateFile<>(folder, new HoldsFormat());
  }

  Ledger loadLedger() {
    return ledger.load();
  }

  Holds loadHolds() {
    return holds.load();
  }

  /** The state is read under the lock, so that an older one never replaces a newer. */
  synchronized void saveLedger(Supplier<NodeState> state) throws IOException {
    // The kubelet's checkpoint gives back the other grants.
    ledger.save(state.get().tenancy().ledger().where(it -> it.pod().isPresent() || it.isAliased()));
  }

  /** Saves each change, trying again after a failure, until the thread is interrupted. */
  void keepSaved(NodeStore store) {
    try {
      for (boolean failing = false; ; ) {
        NodeState seen = store.state();
        failing = !save(store, failing);
        if (failing) {
          Thread.sleep(RETRY_MILLIS);
        } else {
          store.awaitChangeToStore(seen);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean save(NodeStore store, boolean failing) {
    try {
      holds.save(store.state().holds());
      saveLedger(store::state);
      if (failing) {
        LOG.info("The node's state is saved again.");
      }
      return true;
    } catch (IOException e) {
      if (!failing && !Thread.currentThread().isInterrupted()) {
        LOG.error("{} Until then, pods that need an alias are refused.", e.getMessage());
      }
      return false;
    }
  }
}
