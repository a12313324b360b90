package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Json;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.workloads.Calls;
import java.util.List;

/** Writes the custom resources: only what differs, and only over the version that was read. */
final class Records {
  private final KubeClient client;
  private final Caches caches;

  Records(KubeClient client, Caches caches) {
    this.client = client;
    this.caches = caches;
  }

  void create(NodeFacts node, NpuNode.Spec spec) throws KubeException {
    JsonObject owner =
        Json.object("apiVersion", "v1", "kind", "Node", "name", node.name(), "uid", node.uid());
    JsonObject metadata = Json.object("name", node.name(), "ownerReferences", List.of(owner));
    caches.records.learn(
        client.create(
            Kind.NODE.path(),
            Json.object(
                "apiVersion",
                Kind.API_VERSION,
                "kind",
                Kind.NODE.title(),
                "metadata",
                metadata,
                "spec",
                spec)));
  }

  void delete(NpuNode record) throws KubeException {
    Calls.delete(client, Kind.NODE.path(record.metadata().name()), record.metadata().uid());
  }

  void writeSpec(NpuNode record, NpuNode.Spec spec) throws KubeException {
    Metadata metadata = record.metadata();
    patch(caches.records, Kind.NODE.path(metadata.name()), metadata, "spec", record.spec(), spec);
  }

  void writeStatus(NpuNode record, NpuNode.Status status) throws KubeException {
    patchStatus(caches.records, Kind.NODE, record.metadata(), record.status(), status);
  }

  void writeStatus(NpuPool pool, NpuPool.Status status) throws KubeException {
    patchStatus(caches.pools, Kind.POOL, pool.metadata(), pool.status(), status);
  }

  void writeStatus(NpuCluster cluster, NpuCluster.Status status) throws KubeException {
    patchStatus(caches.clusters, Kind.CLUSTER, cluster.metadata(), cluster.status(), status);
  }

  private void patchStatus(Cache<?> cache, Kind kind, Metadata metadata, Record from, Record to)
      throws KubeException {
    patch(cache, kind.statusPath(metadata.name()), metadata, "status", from, to);
  }

  private void patch(
      Cache<?> cache, String path, Metadata metadata, String field, Record from, Record to)
      throws KubeException {
    JsonObject after = Codec.write(to);
    JsonObject difference = Json.mergePatch(Codec.write(from), after);
    if (difference.isEmpty()) {
      return;
    }
    // An absent number or word reads as its default, but people should see that default too.
    after.entrySet().stream()
        .filter(each -> each.getValue().isJsonPrimitive())
        .forEach(each -> difference.add(each.getKey(), each.getValue()));
    JsonObject version = Json.object("resourceVersion", metadata.resourceVersion());
    cache.learn(client.mergePatch(path, Json.object("metadata", version, field, difference)));
  }
}
