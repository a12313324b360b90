package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import java.util.Map;

/**
 * Where the API server keeps one kind of object.
 *
 * @param apiVersion as in the objects, such as {@code v1} or {@code apps/v1}
 */
public record Resource(String apiVersion, String plural) {
  public static final Resource DAEMON_SETS = new Resource("apps/v1", "daemonsets");
  public static final Resource SERVICES = new Resource("v1", "services");
  public static final Resource SECRETS = new Resource("v1", "secrets");
  public static final Resource WEBHOOKS =
      new Resource("admissionregistration.k8s.io/v1", "mutatingwebhookconfigurations");
  public static final Resource PODS = new Resource("v1", "pods");
  public static final Resource SERVICE_MONITORS =
      new Resource(ServiceMonitors.API_VERSION, "servicemonitors");
  public static final Resource RUNTIME_CLASSES = new Resource("node.k8s.io/v1", "runtimeclasses");

  public static final Resource DEVICE_CLASSES = new Resource("resource.k8s.io/v1", "deviceclasses");
  public static final Resource CLAIMS = new Resource("resource.k8s.io/v1", "resourceclaims");

  /** The path of the API of those two, which anyone may read. It came with Kubernetes 1.34. */
  public static final String DRA = "/apis/resource.k8s.io/v1";

  /** All that Kubernetes 1.19 has. */
  public static final Resource BETA_RUNTIME_CLASSES =
      new Resource("node.k8s.io/v1beta1", "runtimeclasses");

  /** Returns the path of the collection in a namespace, or with none, in the whole cluster. */
  public String in(String namespace) {
    return (apiVersion.contains("/") ? "/apis/" : "/api/")
        + apiVersion
        + (namespace.isEmpty() ? "" : KubeClient.path("namespaces", namespace))
        + KubeClient.path(plural);
  }

  /** Returns the path of an object. */
  public String path(String namespace, String name) {
    return in(namespace) + KubeClient.path(name);
  }

  /** Returns the path of an object. */
  public String path(JsonObject object) {
    return path(
        KubeJson.text(object, "metadata", "namespace"), KubeJson.text(object, "metadata", "name"));
  }

  /** Returns the path of the objects that have a name, in a namespace or in any. */
  public String named(String namespace, String name) {
    return in(namespace) + KubeClient.query(Map.of("fieldSelector", "metadata.name=" + name));
  }
}
