package io.npukit.operator.plan;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.decide.Policies;
import java.util.Map;
import java.util.TreeMap;

/** The pools and the NPUClusters, each by its name and as the API server would store it. */
record Resources(Map<String, JsonObject> pools, Map<String, JsonObject> clusters) {
  Map<String, JsonObject> of(Kind kind) {
    return kind == Kind.POOL ? pools : clusters;
  }

  Policies policies() {
    return new Policies(
        clusters.values().stream().map(json -> Codec.read(json, NpuCluster.class)).toList(),
        pools.values().stream().map(json -> Codec.read(json, NpuPool.class)).toList());
  }

  Resources withoutWindows() {
    Map<String, JsonObject> open = new TreeMap<>();
    clusters.forEach((name, cluster) -> open.put(name, cluster.deepCopy()));
    open.values().forEach(each -> KubeJson.child(each, "spec", "rebootBudget").remove("windows"));
    return new Resources(pools, open);
  }
}
