package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The API server's pods, by name. */
final class FakePods implements PodApi {
  /** What becomes of a binding. */
  enum Fate {
    ACCEPTED,
    REFUSED,
    LOST_ON_THE_WAY,
    ANSWER_LOST
  }

  final Map<String, JsonObject> stored = new TreeMap<>();
  final List<JsonObject> bindings = new ArrayList<>();
  Fate fate = Fate.ACCEPTED;
  boolean down;

  JsonObject put(JsonObject pod) {
    stored.put(KubeJson.text(pod, "metadata", "name"), pod);
    return pod;
  }

  String nodeOf(String name) {
    return KubeJson.text(stored.get(name), "spec", "nodeName");
  }

  @Override
  public Optional<JsonObject> get(String namespace, String name) throws IOException {
    if (down) {
      throw new IOException("The server is down.");
    }
    return Optional.ofNullable(stored.get(name));
  }

  @Override
  public Optional<String> bind(String namespace, String name, JsonObject binding)
      throws IOException {
    bindings.add(binding);
    if (fate == Fate.REFUSED || !nodeOf(name).isEmpty()) {
      return Optional.of("Refused.");
    }
    if (fate != Fate.LOST_ON_THE_WAY) {
      put(Model.bound(stored.get(name), KubeJson.text(binding, "target", "name")));
    }
    if (fate != Fate.ACCEPTED) {
      throw new IOException("No answer.");
    }
    return Optional.empty();
  }
}
