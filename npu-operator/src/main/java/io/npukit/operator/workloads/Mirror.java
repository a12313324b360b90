package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A copy of a collection that a watch keeps current. Thread-safe. */
public final class Mirror implements Watch.Listener {
  private final Runnable changed;
  private final Consumer<KubeException> failed;
  private Map<String, JsonObject> objects = new TreeMap<>();
  private boolean synced;
  private long news;

  /** Both callbacks run on the watch's thread. */
  public Mirror(Runnable changed, Consumer<KubeException> failed) {
    this.changed = changed;
    this.failed = failed;
  }

  static String key(JsonObject object) {
    String namespace = KubeJson.text(object, "metadata", "namespace");
    return (namespace.isEmpty() ? "" : namespace + "/") + KubeJson.text(object, "metadata", "name");
  }

  /** Tells whether the first list has come. */
  public synchronized boolean isSynced() {
    return synced;
  }

  /** Returns the object that has the namespace and the name of another. */
  public synchronized Optional<JsonObject> find(JsonObject namesake) {
    return Optional.ofNullable(objects.get(key(namesake)));
  }

  synchronized List<JsonObject> all() {
    return List.copyOf(objects.values());
  }

  /** Returns a mark to take before a write, for {@link #wrote}. */
  public synchronized long mark() {
    return news;
  }

  /**
   * Takes in the result of our own write before the watch brings it. If the watch has spoken since
   * the mark, it may know better, and will have the last word anyway.
   */
  public synchronized void wrote(long mark, JsonObject namesake, Optional<JsonObject> stored) {
    if (mark == news) {
      objects.compute(key(namesake), (key, old) -> stored.map(this::trim).orElse(null));
    }
  }

  @Override
  public JsonObject trim(JsonObject object) {
    KubeJson.child(object, "metadata").remove("managedFields");
    return object;
  }

  @Override
  public void listed(List<JsonObject> all) {
    Map<String, JsonObject> listed = new TreeMap<>();
    all.forEach(object -> listed.put(key(object), object));
    synchronized (this) {
      news++;
      objects = listed;
      synced = true;
    }
    changed.run();
  }

  @Override
  public void changed(JsonObject object) {
    synchronized (this) {
      news++;
      objects.put(key(object), trim(object));
    }
    changed.run();
  }

  @Override
  public void deleted(JsonObject object) {
    synchronized (this) {
      news++;
      objects.remove(key(object));
    }
    changed.run();
  }

  @Override
  public void failed(KubeException failure) {
    failed.accept(failure);
  }
}
