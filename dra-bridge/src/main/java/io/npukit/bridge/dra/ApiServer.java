package io.npukit.bridge.dra;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.google.gson.JsonObject;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.node.ledger.ClaimName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The API server's {@code resource.k8s.io/v1}. Thread-safe. */
record ApiServer(KubeClient client, String nodeName) implements Api {
  private static final String GROUP = "/apis/resource.k8s.io/v1";
  private static final String SLICES = GROUP + "/resourceslices";
  private static final Duration POLL_PERIOD = Duration.ofSeconds(10);

  /** Returns whether the cluster has this API at all. */
  boolean exists() throws KubeException {
    return find(GROUP).isPresent();
  }

  /** Runs the action, which must not block, whenever the slices may have changed. */
  Watch watchSlices(Runnable action) {
    return client.follow(
        ownSlices(),
        POLL_PERIOD,
        new Watch.Listener() {
          @Override
          public void listed(List<JsonObject> objects) {
            action.run();
          }

          @Override
          public void changed(JsonObject object) {
            action.run();
          }

          @Override
          public void deleted(JsonObject object) {
            action.run();
          }
        });
  }

  @Override
  public Optional<JsonObject> claim(ClaimName name) throws KubeException {
    return find(
        GROUP + KubeClient.path("namespaces", name.namespace(), "resourceclaims", name.name()));
  }

  @Override
  public String nodeUid() throws KubeException {
    return KubeJson.uid(client.get(KubeClient.path("api", "v1", "nodes", nodeName)));
  }

  @Override
  public List<JsonObject> slices() throws KubeException {
    return client.list(ownSlices(), UnaryOperator.identity());
  }

  @Override
  public JsonObject create(JsonObject slice) throws KubeException {
    return client.create(SLICES, slice);
  }

  @Override
  public JsonObject tryOut(JsonObject slice) throws KubeException {
    return client.create(SLICES + KubeClient.query(Map.of("dryRun", "All")), slice);
  }

  @Override
  public JsonObject replace(JsonObject slice) throws KubeException {
    return client.replace(pathOf(slice), slice);
  }

  @Override
  public void delete(JsonObject slice) throws KubeException {
    try {
      client.delete(pathOf(slice), KubeJson.uid(slice));
    } catch (KubeException e) {
      if (!e.hasStatus(HTTP_NOT_FOUND)) {
        throw e;
      }
    }
  }

  private String ownSlices() {
    return SLICES
        + KubeClient.query(
            Map.of(
                "fieldSelector",
                "spec.nodeName=" + nodeName + ",spec.driver=" + ClaimNames.DRIVER));
  }

  private static String pathOf(JsonObject slice) {
    return SLICES + KubeClient.path(Pool.nameOf(slice));
  }

  private Optional<JsonObject> find(String path) throws KubeException {
    try {
      return Optional.of(client.get(path));
    } catch (KubeException e) {
      if (e.hasStatus(HTTP_NOT_FOUND)) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
