package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.e2e.volcano.Waits;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A collection as a watch shows it, with every state that its objects have had. */
final class Recording implements Watch.Listener {
  private final Map<String, JsonObject> current = new HashMap<>();
  private final List<JsonObject> history = new ArrayList<>();
  private final Consumer<JsonObject> onChange;

  Recording(Api api, String collection, Consumer<JsonObject> onChange) {
    this.onChange = onChange;
    Watch watch = api.client().watch(collection, this);
    Waits.atMost(OperatorRig.PATIENCE).until(() -> watch.lastSync().isPresent());
  }

  synchronized List<JsonObject> current(Predicate<JsonObject> wanted) {
    return current.values().stream().filter(wanted).toList();
  }

  /** For a collection without namespaces. */
  synchronized Optional<JsonObject> find(String name) {
    return Optional.ofNullable(current.get("/" + name));
  }

  synchronized List<JsonObject> history() {
    return List.copyOf(history);
  }

  @Override
  public synchronized void listed(List<JsonObject> objects) {
    Set<String> keys = objects.stream().map(Recording::keyOf).collect(Collectors.toSet());
    current(object -> !keys.contains(keyOf(object))).forEach(this::deleted);
    objects.forEach(this::changed);
  }

  @Override
  public synchronized void changed(JsonObject object) {
    KubeJson.child(object, "metadata").remove("managedFields");
    current.put(keyOf(object), object);
    history.add(object);
    onChange.accept(object);
  }

  @Override
  public synchronized void deleted(JsonObject object) {
    current.remove(keyOf(object));
    onChange.accept(object);
  }

  private static String keyOf(JsonObject object) {
    return KubeJson.text(object, "metadata", "namespace") + "/" + Api.nameOf(object);
  }
}
