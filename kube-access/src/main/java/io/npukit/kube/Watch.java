package io.npukit.kube;

import com.google.gson.JsonObject;
import java.time.Duration;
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

    /**
     * Says that watching is forbidden, so that from now on changes come only with each poll's list.
     * It is not said again until a watch has been accepted in between.
     */
    default void polling() {}

    /**
     * Gives each failed attempt, which will be retried; also the routine 410 after which the
     * collection is listed again. A 403 that leads to polling is no failure, and neither is a
     * stream that was dropped for a refresh, for new credentials or for its silence.
     */
    default void failed(KubeException failure) {}

    /**
     * Returns what to keep of an object for {@link #listed}. It is called as each object arrives,
     * so that a list is never in memory whole, and also for a list that then fails. It may change
     * and return its argument. The objects of {@link #changed} and {@link #deleted} are not
     * trimmed.
     */
    default JsonObject trim(JsonObject object) {
      return object;
    }
  }

  private final WatchLoop loop;
  private final Worker worker;

  Watch(WatchLoop loop) {
    this.loop = loop;
    this.worker = new Worker("kube-watch-" + loop.resource(), loop);
  }

  /**
   * Returns when the server last gave a list, a change or a bookmark, all of which the listener has
   * had; empty before the first list. On a sound connection it is at most about ten minutes old, or
   * one poll period while polling.
   */
  public Optional<Instant> lastSync() {
    return loop.lastSync();
  }

  /** Tells whether a watch stream that the server accepted is open at this moment. */
  public boolean isStreaming() {
    return loop.isStreaming();
  }

  /**
   * Makes the watch drop its stream, or cut its pause short, and list now. Concurrent calls share a
   * list, and such lists begin at least 200 ms apart. The list is made even if the caller stops
   * waiting.
   *
   * @return true once the listener has had a list that began after this call; false if that attempt
   *     fails, {@code wait} passes or the watch is closed, and at once if the listener itself calls
   */
  public boolean refresh(Duration wait) throws InterruptedException {
    WatchControl.Refresh refresh = loop.control().askForList();
    return !worker.isCurrent() && refresh.await(wait);
  }

  /** Ends the watch, and waits at most a second for a call of the listener that is under way. */
  @Override
  public void close() {
    stop();
    worker.awaitEnd();
  }

  void start() {
    worker.start();
  }

  void stop() {
    loop.control().stop();
  }

  boolean isClosed() {
    return loop.control().isStopped();
  }
}
