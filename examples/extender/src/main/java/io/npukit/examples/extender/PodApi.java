package io.npukit.examples.extender;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import java.io.IOException;
import java.util.Optional;

/** The two requests that binding takes. */
interface PodApi {
  /** Returns nothing if there is no such pod. */
  Optional<JsonObject> get(String namespace, String name) throws IOException;

  /**
   * Creates a pod's Binding.
   *
   * @return the server's reason, if it refused
   * @throws IOException if the pod may or may not be bound
   */
  Optional<String> bind(String namespace, String name, JsonObject binding) throws IOException;

  static PodApi of(KubeClient client) {
    return new PodApi() {
      @Override
      public Optional<JsonObject> get(String namespace, String name) throws KubeException {
        try {
          return Optional.of(client.get(path(namespace, name)));
        } catch (KubeException e) {
          if (e.hasStatus(404)) {
            return Optional.empty();
          }
          throw e;
        }
      }

      @Override
      public Optional<String> bind(String namespace, String name, JsonObject binding)
          throws KubeException {
        try {
          client.create(path(namespace, name) + "/binding", binding);
          return Optional.empty();
        } catch (KubeException e) {
          if (e.status().orElse(0) / 100 == 4) {
            return Optional.of(String.valueOf(e.getMessage()));
          }
          throw e;
        }
      }
    };
  }

  private static String path(String namespace, String name) {
    return KubeClient.path("api", "v1", "namespaces", namespace, "pods", name);
  }
}
