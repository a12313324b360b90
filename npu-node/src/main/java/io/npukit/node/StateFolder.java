package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.policy.FaultHistory;
import io.npukit.node.reset.Resets;
import io.npukit.node.store.StateFile;
import io.npukit.node.vnpu.Slice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps on disk the part of the node's state that must outlive the process. Thread-safe. */
final class StateFolder {
  private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);
  private static final long RETRY_MILLIS = 2000;

  private final StateFile<Ledger> ledger;
  private final StateFile<Holds> holds;
  private final StateFile<Map<PhysicalId, FaultHistory>> histories;
  private final StateFile<Resets> resets;
  private final StateFile<List<Slice>> slices;

  StateFolder(Path folder) {
    this.ledger = new StateFile<>(folder, new LedgerFormat());
    this.holds = new StateFile<>(folder, new HoldsFormat());
    this.histories = new StateFile<>(folder, new HistoriesFormat());
    this.resets = new StateFile<>(folder, new ResetsFormat());
    this.slices = new StateFile<>(folder, new SlicesFormat());
  }

  Stored load() {
    return new Stored(ledger.load(), holds.load(), histories.load(), resets.load(), slices.load());
  }

  /** Writes what has changed. The state is read under the lock, so an older one never wins. */
  synchronized void save(NodeStore store) throws IOException {
    Stored now = store.state().stored();
    holds.save(now.holds());
    ledger.save(now.ledger());
    slices.save(now.slices());
    resets.save(now.resets());
    histories.save(now.histories());
  }

  /** Saves each change, trying again after a failure, until the thread is interrupted. */
  void keepSaved(NodeStore store) {
    try {
      for (boolean failing = false; ; ) {
        Stored seen = store.state().stored();
        failing = !trySaving(store, failing);
        if (failing) {
          Thread.sleep(RETRY_MILLIS);
        } else {
          store.await(state -> !state.stored().equals(seen));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean trySaving(NodeStore store, boolean failing) {
    try {
      save(store);
      if (failing) {
        LOG.info("The node's state is saved again.");
      }
      return true;
    } catch (IOException e) {
      if (!failing && !Thread.currentThread().isInterrupted()) {
        LOG.error(
            "{} Until then, pods that need an alias are refused, and so are new vNPUs and resets.",
            e.getMessage());
      }
      return false;
    }
  }
}
