package io.npukit.node;

import io.npukit.node.store.StateFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The admin's pause as the state folder has it, for a process that does not own the node. */
public final class StoredPause {
  private final Path stateDir;
  private final StateFile<Holds> file;

  /** Names the folder, and opens nothing yet. */
  public StoredPause(Path stateDir) {
    this.stateDir = stateDir;
    this.file = new StateFile<>(stateDir, new HoldsFormat());
  }

  /**
   * Returns whether the node is paused, and changes nothing.
   *
   * @throws IOException if the file is there, and cannot be read
   */
  public boolean isSet() throws IOException {
    return file.peek().paused();
  }

  /**
   * Stores the order, unless it holds already. Not for a process that has a {@link NodeLock}.
   *
   * @throws IOException if it cannot be saved, or a plugin owns the node and so must take it
   */
  @SuppressWarnings("try") // The lock is only held.
  public synchronized void set(boolean paused) throws IOException {
    if (isKnownToBe(paused)) {
      return;
    }
    Optional<NodeLock> free = NodeLock.ifFree(stateDir);
    if (free.isEmpty()) {
      throw new IOException(
          "A plugin owns "
              + stateDir
              + ", and has not taken the order. Give it again in a moment.");
    }
    try (NodeLock lock = free.get()) {
      file.save(file.load().withPaused(paused));
    }
  }

  /** A damaged file must not stand in the way of an order: loading it sets it aside. */
  private boolean isKnownToBe(boolean paused) {
    try {
      return isSet() == paused;
    } catch (IOException e) {
      return false;
    }
  }
}
