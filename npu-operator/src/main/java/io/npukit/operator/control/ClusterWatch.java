package io.npukit.operator.control;

import io.npukit.kube.KubeClient;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.decide.Policies;
import java.util.List;
import java.util.Optional;

/** The NPUCluster, for what every replica does, leader or not. Thread-safe. */
public final class ClusterWatch {
  private final Cache<NpuCluster> clusters =
      new Cache<>(
          object -> Optional.of(Codec.read(object, NpuCluster.class)),
          cluster -> cluster.metadata().name(),
          name -> {});

  /** Starts a watch, which ends with the client. */
  public ClusterWatch(KubeClient client) {
    client.watch(Kind.CLUSTER.path(), clusters);
  }

  /** Tells whether the first list has come. */
  public boolean isSynced() {
    return clusters.isSynced();
  }

  /** Returns the one that counts, unless it breaks a rule. */
  public Optional<NpuCluster> valid() {
    Policies policies = new Policies(clusters.all(), List.of());
    return policies.cluster().filter(any -> policies.clusterProblems().isEmpty());
  }
}
