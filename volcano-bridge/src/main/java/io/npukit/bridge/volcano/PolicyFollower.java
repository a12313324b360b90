package io.npukit.bridge.volcano;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.kube.Watch;
import io.npukit.node.NodeAdmin;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Hands the fault policy's ConfigMap to the node. While it cannot be read, the last one stands. */
record PolicyFollower(NodeAdmin admin) implements Watch.Listener {
  private static final String NAME = "mindx-dl-fault-config";
  private static final Duration POLL_PERIOD = Duration.ofSeconds(30);

  static Watch start(NodeAdmin admin, KubeClient client) {
    return client.followOne(
        StoredConfigMap.COLLECTION, NAME, POLL_PERIOD, new PolicyFollower(admin));
  }

  @Override
  public void listed(List<JsonObject> objects) {
    admin.overridePolicy(objects.isEmpty() ? Map.of() : KubeJson.texts(objects.get(0), "data"));
  }

  @Override
  public void changed(JsonObject object) {
    listed(List.of(object));
  }

  @Override
  public void deleted(JsonObject object) {
    listed(List.of());
  }
}
