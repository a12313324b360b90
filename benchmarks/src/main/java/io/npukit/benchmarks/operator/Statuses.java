package io.npukit.benchmarks.operator;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.Watch;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The latest status of each object of one kind. Thread-safe. */
final class Statuses implements Watch.Listener {
  private final Map<String, JsonObject> statuses = new ConcurrentHashMap<>();
  private final Consumer<String> created;

  Statuses(Consumer<String> created) {
    this.created = created;
  }

  /** Counts the objects whose field has a value that fits the pattern. */
  long count(String field, String pattern) {
    return values(field).filter(value -> value.getAsString().matches(pattern)).count();
  }

  int sum(String field) {
    return values(field).mapToInt(JsonElement::getAsInt).sum();
  }

  @Override
  public void listed(List<JsonObject> objects) {
    objects.forEach(this::changed);
  }

  @Override
  public void changed(JsonObject object) {
    String name = object.getAsJsonObject("metadata").get("name").getAsString();
    if (statuses.put(
            name, object.has("status") ? object.getAsJsonObject("status") : new JsonObject())
        == null) {
      created.accept(name);
    }
  }

  @Override
  public void deleted(JsonObject object) {
    statuses.remove(object.getAsJsonObject("metadata").get("name").getAsString());
  }

  private Stream<JsonElement> values(String field) {
    return statuses.values().stream()
        .filter(status -> status.has(field))
        .map(status -> status.get(field));
  }
}
