package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A collection that is being followed; see {@link KubeClient#watch}. Thread-safe. */
public final class Watch implements AutoCloseable {
  /**
   * Takes a collection's state. Calls come one at a time, in order, on the watch's thread, and
   * should return soon. If one throws, the collection is listed again.
   */
  public interface Listener {
    /**
     * Gives all objects, at first and after any gap. Whatever is not among them has been deleted.
     * The API server leaves {@code kind} and {@code apiVersion} out of listed objects.
     */
    void listed(List<JsonObject> objects);

    /** Gives an object that is new or has changed. */
    void changed(JsonObject object);

    /** Gives the last state of an object that was deleted, or no longer fits the selectors. */
    void deleted(JsonObject object);
  }

  private final WatchLoop loop;

  Watch(WatchLoop loop) {
    this.loop = loop;
  }

  /**
   * Returns when the server last gave a list, a change or a bookmark, all of which the listener has
   * had; empty before the first list. On a sound connection it is at most about four minutes old.
   */
  public Optional<Instant> lastSync() {
    return loop.lastSync();
  }

  /** Ends the watch, and waits at most a second for a call of the listener that is under way. */
  @Override
  public void close() {
    loop.stop();
    loop.worker().awaitEnd();
  }

  void start() {
    loop.worker().start();
  }

  void stop() {
    loop.stop();
  }

  boolean isClosed() {
    return loop.worker().isStopping();
  }
}
