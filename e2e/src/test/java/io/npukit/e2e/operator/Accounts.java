package io.npukit.e2e.operator;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.testkit.cluster.ControlPlane;
import java.nio.file.Path;
import java.time.Duration;

/** Writes KubeConfigs with the tokens of ServiceAccounts. */
record Accounts(ControlPlane plane, Api api, Path folder) {
  Path kubeconfig(String account) {
    return kubeconfig(OperatorRig.NAMESPACE, account, new JsonObject());
  }

  /** The token is bound to the pod, as the kubelet's are. */
  Path kubeconfigOf(JsonObject pod) {
    return kubeconfig(
        KubeJson.text(pod, "metadata", "namespace"),
        KubeJson.text(pod, "spec", "serviceAccountName"),
        Json.object(
            "boundObjectRef",
            Json.object(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "name",
                Api.nameOf(pod),
                "uid",
                Api.uidOf(pod))));
  }

  private Path kubeconfig(String namespace, String account, JsonObject spec) {
    spec.addProperty("expirationSeconds", Duration.ofHours(12).toSeconds());
    String path = "/api/v1/namespaces/%s/serviceaccounts/%s/token".formatted(namespace, account);
    String token = KubeJson.text(api.create(path, Json.object("spec", spec)), "status", "token");
    return Api.unchecked(() -> plane.writeKubeconfig(folder, token));
  }
}
