package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The DaemonSets that {@link Components} would keep, for a plan to compare. Pure. */
public final class WantedDaemonSets {
  private WantedDaemonSets() {}

  /** Returns their manifests. Those of the whole cluster have no owner. */
  public static List<JsonObject> of(
      Installation installation, NpuCluster.Spec cluster, Collection<NpuPool> pools) {
    List<JsonObject> wanted = new ArrayList<>();
    if (cluster.discovery().enabled()) {
      wanted.add(DiscoveryManifest.daemonSet(List.of(), installation, cluster));
    }
    if (cluster.exporter().enabled()) {
      wanted.add(new ExporterManifests(List.of(), installation, cluster).daemonSet());
    }
    for (NpuPool pool : pools) {
      wanted.add(AgentManifest.daemonSet(pool, installation, cluster));
      if (pool.spec().devices().owner().runsPlugin()) {
        wanted.add(PluginManifest.daemonSet(pool, installation, cluster));
      }
    }
    return wanted;
  }
}
