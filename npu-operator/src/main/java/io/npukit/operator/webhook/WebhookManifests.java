package io.npukit.operator.webhook;

import static io.npukit.operator.api.Json.object;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.workloads.Ownership;
import io.npukit.operator.workloads.Resource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The webhook's Secret and its MutatingWebhookConfiguration. */
record WebhookManifests(String namespace, Webhook.Settings settings, List<JsonObject> owners) {
  static final int TIMEOUT_SECONDS = 5;

  /**
   * Spares ordinary pods the call, and the wait while the operator is down. Kubernetes before 1.28
   * drops it, and sends every pod.
   */
  private static final String MAY_WANT_AN_NPU =
      "!has(object.spec.runtimeClassName) && (object.spec.containers"
          + " + (has(object.spec.initContainers) ? object.spec.initContainers : [])).exists(c,"
          + " has(c.resources) && [has(c.resources.limits) ? c.resources.limits : {},"
          + " has(c.resources.requests) ? c.resources.requests : {}].exists(amounts,"
          + " amounts.exists(name, !(name in ['cpu', 'memory', 'ephemeral-storage']))))";

  /** Returns the name or address by which the API server calls. */
  String host() {
    return settings
        .url()
        .map(url -> url.getHost().replaceAll("[\\[\\]]", ""))
        .orElse(settings.service() + "." + namespace + ".svc");
  }

  JsonObject secret(Map<String, String> texts) {
    Map<String, String> data = new TreeMap<>();
    texts.forEach((name, text) -> data.put(name, base64(text)));
    return object(
        "apiVersion",
        "v1",
        "kind",
        "Secret",
        "metadata",
        metadata(namespace),
        "type",
        "kubernetes.io/tls",
        "data",
        data);
  }

  static Map<String, String> texts(JsonObject secret) {
    Map<String, String> texts = new TreeMap<>();
    KubeJson.texts(secret, "data")
        .forEach(
            (name, data) -> texts.put(name, new String(Base64.getDecoder().decode(data), UTF_8)));
    return texts;
  }

  JsonObject configuration(String authorities) {
    JsonObject client = object("caBundle", base64(authorities));
    if (settings.url().isPresent()) {
      client.addProperty("url", settings.url().get().resolve(ReviewServer.PATH).toString());
    } else {
      client.add(
          "service",
          object(
              "namespace",
              namespace,
              "name",
              settings.service(),
              "path",
              ReviewServer.PATH,
              "port",
              443));
    }
    JsonObject pods =
        object(
            "apiGroups",
            List.of(""),
            "apiVersions",
            List.of("v1"),
            "operations",
            List.of("CREATE"),
            "resources",
            List.of("pods"));
    JsonObject webhook =
        object(
            "name",
            "runtime-class.npukit.io",
            "clientConfig",
            client,
            "rules",
            List.of(pods),
            "matchConditions",
            List.of(object("name", "may-want-an-npu", "expression", MAY_WANT_AN_NPU)),
            "admissionReviewVersions",
            List.of("v1"),
            "sideEffects",
            "None",
            "failurePolicy",
            "Ignore",
            // Another webhook may add the container that asks for an NPU.
            "reinvocationPolicy",
            "IfNeeded",
            "timeoutSeconds",
            TIMEOUT_SECONDS);
    return object(
        "apiVersion", Resource.WEBHOOKS.apiVersion(),
        "kind", "MutatingWebhookConfiguration",
        "metadata", metadata(""),
        "webhooks", List.of(webhook));
  }

  private JsonObject metadata(String inNamespace) {
    return Ownership.metadata(
        inNamespace, Webhook.NAME, Ownership.labels(Webhook.COMPONENT), owners);
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
