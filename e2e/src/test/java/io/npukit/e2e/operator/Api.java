package io.npukit.e2e.operator;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.npukit.e2e.chart.Manifest;
import io.npukit.kube.Credentials;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import io.npukit.testkit.cluster.ControlPlane;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The API server with full rights. Objects are JSON trees, or YAML where a test writes them. */
public final class Api implements AutoCloseable {
  private final KubeClient client;
  private final Map<String, JsonElement> resources = new ConcurrentHashMap<>();

  Api(ControlPlane plane) {
    client =
        unchecked(
            () ->
                KubeClient.connect(
                    Credentials.ofAdmin(Optional.of(plane.kubeconfig()), Map.of()).orElseThrow()));
  }

  /** Reads one YAML map; no text is an empty one. */
  public static JsonObject yaml(String text) {
    return text.isBlank() ? new JsonObject() : new Manifest(text).objects().get(0);
  }

  public static String nameOf(JsonObject object) {
    return KubeJson.text(object, "metadata", "name");
  }

  public static String uidOf(JsonObject object) {
    return KubeJson.text(object, "metadata", "uid");
  }

  public static String podPath(JsonObject pod) {
    return "/api/v1/namespaces/%s/pods/%s"
        .formatted(KubeJson.text(pod, "metadata", "namespace"), nameOf(pod));
  }

  public KubeClient client() {
    return client;
  }

  public JsonObject get(String path) {
    return unchecked(() -> client.get(path));
  }

  public Optional<JsonObject> find(String path) {
    return unless(404, () -> client.get(path));
  }

  public List<JsonObject> list(String collection) {
    return unchecked(() -> client.list(collection, UnaryOperator.identity()));
  }

  public JsonObject create(String collection, JsonObject object) {
    return unchecked(() -> client.create(collection, object));
  }

  /** Sends a merge patch, in which JSON's null removes a key. */
  public JsonObject patch(String path, JsonObject patch) {
    return unchecked(() -> client.mergePatch(path, patch));
  }

  /** Deletes an object, if it exists, and does not wait for it to go. */
  public void delete(String path) {
    unless(
        404,
        () -> {
          client.delete(path, uidOf(client.get(path)));
          return path;
        });
  }

  /** Creates the objects of a manifest, or gives those that exist its fields. */
  public List<JsonObject> apply(String manifest) {
    return new Manifest(manifest).objects().stream().map(this::apply).toList();
  }

  /** Does so for one object, whose spec is replaced whole. */
  public JsonObject apply(JsonObject object) {
    String collection = collectionOf(object);
    return unless(409, () -> client.create(collection, object))
        .orElseGet(
            () -> {
              String path = collection + "/" + nameOf(object);
              JsonObject patch = object.deepCopy();
              if (object.has("spec")) {
                JsonObject old = KubeJson.child(get(path), "spec");
                patch.add("spec", Json.mergePatch(old, KubeJson.child(object, "spec")));
              }
              return patch(path, patch);
            });
  }

  @Override
  public void close() {
    client.close();
  }

  static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns empty if the server refuses the request with that status. */
  static <T> Optional<T> unless(int status, Callable<T> request) {
    try {
      return Optional.of(unchecked(request));
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof KubeException refusal && refusal.hasStatus(status)) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private String collectionOf(JsonObject object) {
    String version = KubeJson.text(object, "apiVersion");
    String kind = KubeJson.text(object, "kind");
    String group = (version.contains("/") ? "/apis/" : "/api/") + version;
    JsonElement resource =
        resources.computeIfAbsent(
            group + " " + kind,
            unused ->
                KubeJson.items(get(group), "resources").stream()
                    .filter(each -> KubeJson.text(each, "kind").equals(kind))
                    .filter(each -> !KubeJson.text(each, "name").contains("/"))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(group + " has no " + kind)));
    String namespace = KubeJson.text(object, "metadata", "namespace");
    return group
        + (KubeJson.text(resource, "namespaced").equals("true")
            ? "/namespaces/" + (namespace.isEmpty() ? "default" : namespace)
            : "")
        + "/"
        + KubeJson.text(resource, "name");
  }
}
