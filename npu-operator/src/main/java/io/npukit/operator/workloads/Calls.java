package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import java.util.Optional;

/** Requests for which an object's absence is an answer. */
public final class Calls {
  private Calls() {}

  /** Reads an object; empty if there is none, or no such kind. */
  public static Optional<JsonObject> find(KubeClient client, String path) throws KubeException {
    try {
      return Optional.of(client.get(path));
    } catch (KubeException e) {
      if (e.hasStatus(404)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Deletes an object, unless it has gone already or another has taken its name. */
  public static void delete(KubeClient client, String path, String uid) throws KubeException {
    try {
      client.delete(path, uid);
    } catch (KubeException e) {
      if (!e.hasStatus(404) && !e.hasStatus(409)) {
        throw e;
      }
    }
  }
}
