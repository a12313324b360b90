package io.npukit.operator.decide;

import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Rules;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** All that admins have asked for, at one moment. Immutable. */
public final class Policies {
  private final Optional<NpuCluster> cluster;
  private final NpuCluster.Spec settings;
  private final List<String> clusterProblems;
  private final Map<String, NpuPool> pools = new TreeMap<>();
  private final Map<String, List<String>> poolProblems = new TreeMap<>();

  /** Leaves out what is being deleted, and every NPUCluster but {@link Names#CLUSTER}. */
  public Policies(Collection<NpuCluster> clusters, Collection<NpuPool> pools) {
    this.cluster =
        clusters.stream()
            .filter(each -> each.metadata().name().equals(Names.CLUSTER))
            .filter(each -> each.metadata().deletionTimestamp().isEmpty())
            .findFirst();
    this.settings =
        cluster.map(NpuCluster::spec).orElseGet(() -> Codec.defaults(NpuCluster.Spec.class));
    this.clusterProblems = cluster.map(Rules::problems).orElse(List.of());
    for (NpuPool pool : pools) {
      if (pool.metadata().deletionTimestamp().isEmpty()) {
        this.pools.put(pool.name(), pool);
        poolProblems.put(pool.name(), Rules.problems(pool));
      }
    }
  }

  /** Returns the NPUCluster, if there is one. */
  public Optional<NpuCluster> cluster() {
    return cluster;
  }

  /** Returns its spec, or the defaults. */
  public NpuCluster.Spec settings() {
    return settings;
  }

  /** Returns the rules that the NPUCluster breaks. */
  public List<String> clusterProblems() {
    return clusterProblems;
  }

  /** Returns the pools in the order of their names, valid or not. */
  public List<NpuPool> pools() {
    return List.copyOf(pools.values());
  }

  /** Returns the pool of that name. */
  public Optional<NpuPool> pool(String name) {
    return Optional.ofNullable(pools.get(name));
  }

  /** Returns the rules that a pool breaks. */
  public List<String> problemsOf(String pool) {
    return poolProblems.getOrDefault(pool, List.of());
  }
}
