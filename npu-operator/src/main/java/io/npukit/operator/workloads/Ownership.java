package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How the operator marks what it creates, and knows it again. */
public final class Ownership {
  /** The query for a collection's objects that are the operator's. */
  public static final String OURS =
      KubeClient.query(Map.of("labelSelector", Names.MANAGED_BY + "=" + Names.MANAGER));

  private Ownership() {}

  /** Tells whether the operator created an object. */
  public static boolean isOurs(JsonObject object) {
    return KubeJson.text(object, "metadata", "labels", Names.MANAGED_BY).equals(Names.MANAGER);
  }

  /** Tells whether an object has been deleted, and waits for its end. */
  public static boolean isEnding(JsonObject object) {
    return !KubeJson.text(object, "metadata", "deletionTimestamp").isEmpty();
  }

  /** Returns a component's labels. Selectors, which cannot be changed, are made of them. */
  public static Map<String, String> labels(String component) {
    return Map.of(
        "app.kubernetes.io/name",
        "npukit",
        Names.MANAGED_BY,
        Names.MANAGER,
        Names.COMPONENT,
        component);
  }

  static Map<String, String> labels(Part part, NpuPool pool) {
    Map<String, String> labels = new TreeMap<>(labels(part.word()));
    labels.put(Names.POOL, pool.name());
    return labels;
  }

  /** Returns the {@code ownerReferences} of what goes with a resource. */
  public static List<JsonObject> ownedBy(Kind kind, Metadata owner) {
    return ownedBy(Kind.API_VERSION, kind.title(), owner.name(), owner.uid());
  }

  static List<JsonObject> ownedBy(String apiVersion, String kind, String name, String uid) {
    return List.of(
        object(
            "apiVersion", apiVersion, "kind", kind, "name", name, "uid", uid, "controller", true));
  }

  /**
   * Returns an object's {@code metadata}.
   *
   * @param namespace empty for an object of the whole cluster
   */
  public static JsonObject metadata(
      String namespace, String name, Map<String, String> labels, List<JsonObject> owners) {
    JsonObject metadata = object("name", name, "labels", labels);
    if (!namespace.isEmpty()) {
      metadata.addProperty("namespace", namespace);
    }
    if (!owners.isEmpty()) {
      metadata.add("ownerReferences", object("list", owners).get("list"));
    }
    return metadata;
  }
}
