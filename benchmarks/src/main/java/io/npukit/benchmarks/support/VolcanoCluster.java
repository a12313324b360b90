package io.npukit.benchmarks.support;

import com.google.gson.JsonObject;
import io.npukit.kube.CredentialException;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.Watch;
import io.npukit.testkit.cluster.ControlPlane;
import io.npukit.testkit.kubelet.PodId;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.DeviceType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The one Node of a plugin in Volcano mode, as an admin and the scheduler see it. */
public final class VolcanoCluster {
  public static final String NODE = "node-1";
  public static final DeviceType TYPE = new DeviceType("Ascend910");
  public static final String PODS = "/api/v1/namespaces/default/pods";

  private static final String NODE_MANIFEST =
      """
      apiVersion: v1
      kind: Node
      metadata: {name: %s}
      status:
        addresses: [{type: InternalIP, address: 127.0.0.1}]
      """;

  private VolcanoCluster() {}

  /** Creates the Node, has the listener follow its ConfigMap, and returns an admin's client. */
  public static KubeClient join(
      ControlPlane plane, Path hostRoot, Watch.Listener deviceInfo, Cleanup cleanup)
      throws IOException, CredentialException {
    plane.apply(NODE_MANIFEST.formatted(NODE));
    Credentials admin =
        Credentials.find(hostRoot, Optional.of(plane.kubeconfig()), Map.of()).orElseThrow();
    KubeClient client = cleanup.open(() -> KubeClient.connect(admin));
    client.watch(
        KubeClient.path("api", "v1", "namespaces", DeviceInfoConfigMap.NAMESPACE, "configmaps")
            + KubeClient.query(
                Map.of("fieldSelector", "metadata.name=" + DeviceInfoConfigMap.name(NODE))),
        deviceInfo);
    return client;
  }

  /** Returns what the kubelet knows a stored pod by. */
  public static PodId idOf(JsonObject pod) {
    JsonObject metadata = pod.getAsJsonObject("metadata");
    return new PodId(
        metadata.get("namespace").getAsString(),
        metadata.get("name").getAsString(),
        metadata.get("uid").getAsString());
  }
}
