package io.npukit.cli.doctor;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import java.util.Map;

/** One verb on one resource. An empty namespace or name stands for all. */
record Right(String verb, String group, String resource, String namespace, String name) {
  /** Takes a resource of the core group. */
  Right(String verb, String resource, String namespace, String name) {
    this(verb, "", resource, namespace, name);
  }

  /** Asks with a SelfSubjectAccessReview, which the API server answers and does not store. */
  boolean isGranted(KubeClient client) throws KubeException {
    String[] parts = resource.split("/", 2);
    JsonObject review =
        new Gson()
            .toJsonTree(
                Map.of(
                    "apiVersion",
                    "authorization.k8s.io/v1",
                    "kind",
                    "SelfSubjectAccessReview",
                    "spec",
                    Map.of(
                        "resourceAttributes",
                        Map.of(
                            "verb",
                            verb,
                            "group",
                            group,
                            "resource",
                            parts[0],
                            "subresource",
                            parts.length > 1 ? parts[1] : "",
                            "namespace",
                            namespace,
                            "name",
                            name))))
            .getAsJsonObject();
    JsonObject answer =
        client.create(
            KubeClient.path("apis", "authorization.k8s.io", "v1", "selfsubjectaccessreviews"),
            review);
    return KubeJson.text(KubeJson.child(answer, "status"), "allowed").equals("true");
  }

  String describe() {
    return verb
        + " "
        + resource
        + (name.isEmpty() ? "" : " " + name)
        + (namespace.isEmpty() ? "" : " in " + namespace);
  }
}
