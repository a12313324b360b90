package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A collection as small values, in groups. It takes in the operator's own reads and writes too, and
 * never goes back behind them. Thread-safe.
 */
final class Cache<T> implements Watch.Listener {
  private static final Logger log = LoggerFactory.getLogger(Cache.class);

  private record Entry<T>(String key, long version, Optional<T> value) {}

  private final Function<JsonObject, Optional<T>> reader;
  private final Function<T, String> grouping;
  private final Consumer<String> changed;

  private final Map<String, Entry<T>> entries = new HashMap<>();
  private final Map<String, Map<String, T>> groups = new HashMap<>();
  private long watched;
  private boolean synced;

  /** A list's objects are read as they arrive, so that their trees need not all be kept. */
  private final IdentityHashMap<JsonObject, Entry<T>> arriving = new IdentityHashMap<>();

  /**
   * Makes an empty cache.
   *
   * @param reader gives nothing for an object that is of no interest
   * @param changed takes the name of each group that has changed, on the thread that brought it
   */
  Cache(
      Function<JsonObject, Optional<T>> reader,
      Function<T, String> grouping,
      Consumer<String> changed) {
    this.reader = reader;
    this.grouping = grouping;
    this.changed = changed;
  }

  synchronized boolean isSynced() {
    return synced;
  }

  synchronized List<T> group(String name) {
    return List.copyOf(groups.getOrDefault(name, Map.of()).values());
  }

  /** For groups of one. */
  Optional<T> get(String name) {
    return group(name).stream().findFirst();
  }

  synchronized Set<String> names() {
    return Set.copyOf(groups.keySet());
  }

  synchronized List<T> all() {
    return groups.values().stream().flatMap(group -> group.values().stream()).toList();
  }

  /**
   * Takes the answer to a read or a write, unless the watch is past it: it may have been deleted.
   */
  void learn(JsonObject object) {
    Entry<T> entry = entry(object);
    Set<String> touched = new HashSet<>();
    synchronized (this) {
      if (entry.version() > watched) {
        store(entry, touched);
      }
    }
    touched.forEach(changed);
  }

  @Override
  public JsonObject trim(JsonObject object) {
    JsonObject token = new JsonObject();
    arriving.put(token, entry(object));
    return token;
  }

  @Override
  public void listed(List<JsonObject> tokens) {
    List<Entry<T>> listed =
        tokens.stream()
            .flatMap(token -> Optional.ofNullable(arriving.get(token)).stream())
            .toList();
    arriving.clear();
    Set<String> touched = new HashSet<>();
    synchronized (this) {
      Set<String> gone = new HashSet<>(entries.keySet());
      for (Entry<T> entry : listed) {
        gone.remove(entry.key());
        watched = Math.max(watched, entry.version());
        store(entry, touched);
      }
      gone.forEach(key -> store(new Entry<>(key, Long.MAX_VALUE, Optional.empty()), touched));
      synced = true;
    }
    touched.forEach(changed);
  }

  @Override
  public void changed(JsonObject object) {
    hear(entry(object));
  }

  @Override
  public void deleted(JsonObject object) {
    hear(new Entry<>(keyOf(object), versionOf(object), Optional.empty()));
  }

  @Override
  public void failed(KubeException failure) {
    arriving.clear();
  }

  private void hear(Entry<T> entry) {
    Set<String> touched = new HashSet<>();
    synchronized (this) {
      watched = Math.max(watched, entry.version());
      store(entry, touched);
    }
    touched.forEach(changed);
  }

  private void store(Entry<T> entry, Set<String> touched) {
    Entry<T> old = entries.get(entry.key());
    if (old != null && old.version() > entry.version()) {
      return;
    }
    Optional<T> before = old == null ? Optional.empty() : old.value();
    entries.compute(entry.key(), (key, any) -> entry.value().isPresent() ? entry : null);
    if (before.equals(entry.value())) {
      return;
    }
    if (before.isPresent()) {
      String name = grouping.apply(before.get());
      touched.add(name);
      groups.computeIfPresent(
          name,
          (any, group) -> group.remove(entry.key()) != null && group.isEmpty() ? null : group);
    }
    if (entry.value().isPresent()) {
      String name = grouping.apply(entry.value().get());
      touched.add(name);
      groups.computeIfAbsent(name, any -> new HashMap<>()).put(entry.key(), entry.value().get());
    }
  }

  private Entry<T> entry(JsonObject object) {
    String key = keyOf(object);
    try {
      return new Entry<>(key, versionOf(object), reader.apply(object));
    } catch (IllegalArgumentException | DateTimeException e) {
      log.error(
          "Cannot read {}, so its last state stays. Are the CRDs newer? {}", key, e.getMessage());
      synchronized (this) {
        return entries.getOrDefault(key, new Entry<>(key, 0, Optional.empty()));
      }
    }
  }

  private static String keyOf(JsonObject object) {
    return KubeJson.text(object, "metadata", "namespace")
        + "/"
        + KubeJson.text(object, "metadata", "name");
  }

  /** Versions of one resource are rising numbers on every conformant API server. */
  private static long versionOf(JsonObject object) {
    return Long.parseLong(KubeJson.text(object, "metadata", "resourceVersion"));
  }
}
