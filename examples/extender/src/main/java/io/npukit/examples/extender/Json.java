package io.npukit.examples.extender;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import java.util.List;

/** Builds and trims Kubernetes objects. */
final class Json {
  private Json() {}

  /** Returns an object with only these members, each given as a path with dots. */
  static JsonObject only(JsonElement object, List<String> paths) {
    JsonObject kept = new JsonObject();
    for (String path : paths) {
      String[] keys = path.split("\\.", -1);
      put(kept, KubeJson.at(object, keys), keys);
    }
    return kept;
  }

  /** Sets a member, and creates the objects on the way to it. */
  static void put(JsonObject root, JsonElement value, String... path) {
    JsonObject here = root;
    for (int depth = 0; depth < path.length - 1; depth++) {
      if (!here.has(path[depth])) {
        here.add(path[depth], new JsonObject());
      }
      here = here.getAsJsonObject(path[depth]);
    }
    here.add(path[path.length - 1], value);
  }
}
