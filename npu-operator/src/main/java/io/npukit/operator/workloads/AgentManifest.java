package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Map;

/**
 * A pool's agents. They learn of the driver and the policies from their NPUNodes, so that no change
 * to those replaces a pod.
 */
final class AgentManifest {
  private static final String HOST = "/host";

  /** An installer that is cut short can leave the chips unable to boot. */
  private static final int GRACE_SECONDS = 3600;

  private AgentManifest() {}

  static JsonObject daemonSet(NpuPool pool, Installation installation, NpuCluster.Spec cluster) {
    JsonObject container =
        Pods.container(
            Part.AGENT.word(),
            Pods.image("", installation, cluster),
            Pods.OPERATOR,
            List.of("agent", "-hostRoot=" + HOST, "-enterHost"),
            Pods.privileged());
    // No memory limit: the compiler that an installer runs would count against it.
    Pods.set(
        container,
        "env",
        List.of(Pods.nodeName()),
        "resources",
        object("requests", object("cpu", "20m", "memory", "128Mi")));
    List<Mount> mounts =
        List.of(
            new Mount("host", "/", "Directory", HOST, Mount.Access.FOLLOW),
            Mount.DEVICES,
            Mount.scratch("tmp", "/tmp"));
    return DaemonSets.manifest(
        Ownership.metadata(
            installation.namespace(),
            "npukit-agent-" + pool.name(),
            Ownership.labels(Part.AGENT, pool),
            Ownership.ownedBy(Kind.POOL, pool.metadata())),
        Map.of(Names.POOL, pool.name()),
        Pods.set(
            Pods.spec(container, mounts, cluster),
            "hostPID",
            true,
            "serviceAccountName",
            "npukit-agent",
            "automountServiceAccountToken",
            true,
            "priorityClassName",
            "system-node-critical",
            "terminationGracePeriodSeconds",
            GRACE_SECONDS));
  }
}
