package io.npukit.operator.control;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Metadata;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.decide.NodeFacts;
import io.npukit.operator.decide.PodFacts;
import io.npukit.operator.decide.Policies;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The watched state of the cluster. The watches end with the client. Thread-safe. */
final class Caches {
  static final String NODES = "/api/v1/nodes";
  static final String PODS = "/api/v1/pods";

  final Cache<NodeFacts> nodes;
  final Cache<NpuNode> records;
  final Cache<PodFacts> pods;
  final Cache<NpuPool> pools;
  final Cache<NpuCluster> clusters;

  private final Consumer<String> nodeChanged;
  private final Runnable policyChanged;
  private Policies policies = new Policies(List.of(), List.of());
  private Set<String> revisions = Set.of();

  Caches(String namespace, Consumer<String> nodeChanged, Runnable policyChanged) {
    this.nodeChanged = nodeChanged;
    this.policyChanged = policyChanged;
    nodes = new Cache<>(node -> Optional.of(NodeFacts.of(node)), NodeFacts::name, nodeChanged);
    records = new Cache<>(reader(NpuNode.class), record -> record.metadata().name(), nodeChanged);
    pods = new Cache<>(pod -> PodFacts.of(pod, namespace), PodFacts::node, nodeChanged);
    pools = new Cache<>(reader(NpuPool.class), NpuPool::name, name -> refreshPolicies());
    clusters =
        new Cache<>(
            reader(NpuCluster.class), each -> each.metadata().name(), name -> refreshPolicies());
  }

  void watch(KubeClient client) {
    client.watch(NODES, nodes);
    client.watch(Kind.NODE.path(), records);
    client.watch(PODS, pods);
    client.watch(Kind.POOL.path(), pools);
    client.watch(Kind.CLUSTER.path(), clusters);
  }

  boolean areSynced() {
    return Stream.of(nodes, records, pods, pools, clusters).allMatch(Cache::isSynced);
  }

  /** The specs are current, but the statuses in it are not. */
  synchronized Policies policies() {
    return policies;
  }

  /** Returns the name of every Node and NPUNode. */
  List<String> nodeNames() {
    return Stream.concat(nodes.names().stream(), records.names().stream())
        .distinct()
        .sorted()
        .toList();
  }

  /** A change of status alone has no node looked at again. */
  void refreshPolicies() {
    boolean changed;
    synchronized (this) {
      List<NpuCluster> allClusters = clusters.all();
      List<NpuPool> allPools = pools.all();
      Set<String> now =
          Stream.concat(
                  allClusters.stream().map(NpuCluster::metadata),
                  allPools.stream().map(NpuPool::metadata))
              .map(Caches::revision)
              .collect(Collectors.toSet());
      changed = !now.equals(revisions);
      if (changed) {
        revisions = now;
        policies = new Policies(allClusters, allPools);
      }
    }
    if (changed) {
      nodeNames().forEach(nodeChanged);
    }
    policyChanged.run();
  }

  private static String revision(Metadata metadata) {
    return metadata.uid() + "/" + metadata.generation() + "/" + metadata.deletionTimestamp();
  }

  private static <T extends Record> Function<JsonObject, Optional<T>> reader(Class<T> type) {
    return object -> Optional.of(Codec.read(object, type));
  }
}
