package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Kind;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;
import io.npukit.operator.api.Part;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pool's device plugins. */
final class PluginManifest {
  /** On the pod's own network. No Service selects it, so no chip is scraped twice. */
  private static final int PORT = 8083;

  private static final String LOGS = "/var/log/mindx-dl/devicePlugin";

  /** The flags that the pod's mounts and probes must agree with, and what to do instead. */
  private static final Map<String, String> RESERVED =
      Map.of(
          "dra", "Set spec.devices.owner instead",
          "volcanoType", "Set spec.devices.plugin.volcano instead",
          "deviceInjection", "Set the NPUCluster's spec.runtime.integration instead",
          "metricsAddress", "Remove it",
          "logFile", "Remove it",
          "edgeLogFile", "Remove it",
          "hostRoot", "Remove it",
          "driverRoot", "Remove it",
          "stateDir", "Remove it");

  private PluginManifest() {}

  /** Returns why the pool's own flags cannot be used. */
  static Optional<String> problem(NpuPool.Plugin plugin) {
    return plugin.args().stream()
        .filter(argument -> argument.startsWith("-"))
        .map(argument -> argument.replaceFirst("(?s)^--?([A-Za-z]+)(=.*)?$", "$1"))
        .filter(RESERVED::containsKey)
        .findFirst()
        .map(
            flag ->
                "spec.devices.plugin.args has -%s, which the operator sets. %s."
                    .formatted(flag, RESERVED.get(flag)));
  }

  static JsonObject daemonSet(NpuPool pool, Installation installation, NpuCluster.Spec cluster) {
    NpuPool.Plugin plugin = pool.spec().devices().plugin();
    JsonObject container =
        Pods.container(
            Part.PLUGIN.word(),
            Pods.image(plugin.image(), installation, cluster),
            Pods.PROGRAMS + "device-plugin",
            arguments(pool.spec(), cluster),
            Pods.privileged());
    Pods.set(
        container,
        "env",
        List.of(Pods.nodeName(), Pods.driverLibraries()),
        "ports",
        List.of(object("name", Pods.PORT_NAME, "containerPort", PORT)),
        "resources",
        Pods.resources("50m", "160Mi", "512Mi"));
    Pods.probe(container, "/healthz", "/readyz");
    return DaemonSets.manifest(
        Ownership.metadata(
            installation.namespace(),
            "npukit-plugin-" + pool.name(),
            Ownership.labels(Part.PLUGIN, pool),
            Ownership.ownedBy(Kind.POOL, pool.metadata())),
        Map.of(Names.PLUGIN, pool.name()),
        Pods.set(
            Pods.spec(container, mounts(plugin, cluster), cluster),
            "serviceAccountName",
            "npukit-plugin",
            "automountServiceAccountToken",
            true,
            "priorityClassName",
            "system-node-critical"));
  }

  private static List<String> arguments(NpuPool.Spec pool, NpuCluster.Spec cluster) {
    NpuPool.Plugin plugin = pool.devices().plugin();
    boolean dra = pool.devices().owner() == NpuPool.Owner.DRA;
    String injection =
        switch (dra ? NpuCluster.Integration.CDI : cluster.runtime().integration()) {
          case NONE -> "nodes";
          case RUNTIME_CLASS -> "runtime";
          case CDI -> "cdi";
        };
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-volcanoType=" + plugin.volcano(),
                "-deviceInjection=" + injection,
                "-driverRoot=" + Names.DRIVER_LINK,
                "-metricsAddress=:" + PORT,
                "-metricsHccn=" + pool.hccn().observe(),
                "-maxBackups=1"));
    if (dra) {
      arguments.add("-dra=true");
    }
    if (has(plugin, "fdFlag(=.*)?")) {
      // The edge log's own folder is on the read-only root.
      arguments.add("-edgeLogFile=" + LOGS + "/devicePlugin.log");
    }
    arguments.addAll(plugin.args());
    return arguments;
  }

  private static List<Mount> mounts(NpuPool.Plugin plugin, NpuCluster.Spec cluster) {
    List<Mount> mounts =
        new ArrayList<>(
            List.of(
                Mount.PLUGINS,
                Mount.podResources(cluster),
                Mount.DEVICES,
                Mount.DRIVER,
                Mount.scratch("pod-log", LOGS)));
    // In every mode: a node brings its prepared claims through a change of owner or of pool.
    mounts.add(Mount.same("cdi", "/var/run/cdi", "DirectoryOrCreate", Mount.Access.WRITE));
    mounts.add(Mount.pluginRegistry(cluster));
    mounts.add(Mount.DRA_SOCKET);
    if (has(plugin, "presetVirtualDevice=(0|f|F|false|FALSE|False)")) {
      // Never FileOrCreate: the driver's installer fills this file only if it is absent.
      mounts.add(Mount.same("vnpu-config", "/etc/vnpu.cfg", "File", Mount.Access.WRITE));
      mounts.add(
          Mount.same("vnpu-lock", "/run/vnpu_cfg_lock", "DirectoryOrCreate", Mount.Access.WRITE));
    }
    return mounts;
  }

  private static boolean has(NpuPool.Plugin plugin, String flagPattern) {
    return plugin.args().stream().anyMatch(argument -> argument.matches("--?" + flagPattern));
  }
}
