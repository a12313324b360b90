package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Map;

/**
 * The search for NPUs. A container's own /sys shows the PCI bus, so the pod needs nothing of the
 * host, and the JVM has ended before the container that only sleeps begins.
 */
final class DiscoveryManifest {
  /**
   * As a container's first process, sleep itself would ignore SIGTERM, and systemd would wait 90 s
   * for it at each shutdown of each node.
   */
  private static final String SLEEP = "trap 'exit 0' TERM; sleep " + Integer.MAX_VALUE + " & wait";

  private DiscoveryManifest() {}

  static JsonObject daemonSet(
      List<JsonObject> owners, Installation installation, NpuCluster.Spec cluster) {
    String image = Pods.image("", installation, cluster);
    JsonObject discover =
        Pods.container(
            "discover",
            image,
            Pods.OPERATOR,
            List.of("discover", "-output=" + Pods.TERMINATION_LOG),
            Pods.confined(Pods.NOBODY));
    JsonObject sleep =
        Pods.container("sleep", image, "sh", List.of("-c", SLEEP), Pods.confined(Pods.NOBODY));
    // The larger of the two requests is held on every node for good.
    Pods.set(discover, "resources", Pods.resources("1m", "16Mi", "256Mi"));
    Pods.set(sleep, "resources", Pods.resources("1m", "16Mi", "32Mi"));
    return DaemonSets.manifest(
        Ownership.metadata(
            installation.namespace(),
            "npukit-discovery",
            Ownership.labels(Part.DISCOVERY.word()),
            owners),
        Map.of(),
        Pods.set(
            Pods.spec(sleep, List.of(), cluster),
            "initContainers",
            List.of(discover),
            "terminationGracePeriodSeconds",
            1));
  }
}
