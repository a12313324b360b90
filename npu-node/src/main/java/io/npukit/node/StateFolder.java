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
import java.util.Optional;
import java.util.stream.Stream;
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
  private volatile Optional<Stored> written = Optional.empty();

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

  /**
   * Writes what has changed, to every file that takes it. The state is read under the lock, so an
   * older one never wins.
   */
  synchronized void save(NodeStore store) throws IOException {
    Stored now = store.state().stored();
    Optional<IOException> failure =
        Stream.of(
                write(holds, now.holds()),
                write(ledger, now.ledger()),
                write(slices, now.slices()),
                write(resets, now.resets()),
                write(histories, now.histories()))
            .flatMap(Optional::stream)
            .findFirst();
    written = failure.isEmpty() ? Optional.of(now) : Optional.empty();
    // The state may have gone back to what it was before, which alone would wake nobody.
    store.wakeWaiters();
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private static <T> Optional<IOException> write(StateFile<T> file, T value) {
    try {
      file.save(value);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }

  /** Saves each change, trying again after a failure, until the thread is interrupted. */
  void keepSaved(NodeStore store) {
    try {
      for (boolean failing = false; ; ) {
        failing = !trySaving(store, failing);
        if (failing) {
          Thread.sleep(RETRY_MILLIS);
        } else {
          store.await(state -> !written.equals(Optional.of(state.stored())));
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
            "{} Until then, pods that need an alias are refused, and so are claims, new vNPUs and resets.",
            e.getMessage());
      }
      return false;
    }
  }
}
