package io.npukit.cli.cluster;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import java.util.HashMap;
import java.util.Map;

/** The chips that pods hold through ResourceClaims, of which they have no annotation. */
final class ClaimedChips {
  private final Map<String, Map<String, ChipSet>> byNode = new HashMap<>();

  /** Adds the claims of all namespaces. */
  void read(KubeClient client) throws KubeException {
    String path = KubeClient.path("apis", "resource.k8s.io", "v1", "resourceclaims");
    client.list(path, ClaimedChips::trim).forEach(this::add);
  }

  /** Returns each pod's chips, by its namespace and name. */
  Map<String, ChipSet> on(String node) {
    return byNode.getOrDefault(node, Map.of());
  }

  private void add(JsonObject claim) {
    JsonObject status = KubeJson.child(claim, "status");
    for (JsonObject result :
        KubeJson.children(KubeJson.child(status, "allocation", "devices"), "results")) {
      if (KubeJson.text(result, "driver").equals(ClaimNames.DRIVER)
          && !KubeJson.text(result, "adminAccess").equals("true")) {
        ClaimNames.token(KubeJson.text(result, "device"))
            .map(token -> ChipSet.of(token.namesake().value()))
            .ifPresent(chip -> add(claim, KubeJson.text(result, "pool"), chip));
      }
    }
  }

  private void add(JsonObject claim, String node, ChipSet chip) {
    for (JsonObject user : KubeJson.children(KubeJson.child(claim, "status"), "reservedFor")) {
      String pod = KubeJson.text(claim, "namespace") + "/" + KubeJson.text(user, "name");
      byNode.computeIfAbsent(node, any -> new HashMap<>()).merge(pod, chip, ChipSet::union);
    }
  }

  private static JsonObject trim(JsonObject claim) {
    JsonObject kept = new JsonObject();
    kept.addProperty("namespace", KubeJson.text(KubeJson.child(claim, "metadata"), "namespace"));
    kept.add("status", KubeJson.child(claim, "status"));
    return kept;
  }
}
