package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.Part;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The exporter's DaemonSet, the Service that selects its pods, and what selects the Service. */
record ExporterManifests(
    List<JsonObject> owners, Installation installation, NpuCluster.Spec cluster) {
  private static final String NAME = Components.EXPORTER;
  private static final Map<String, String> LABELS = Ownership.labels(Part.EXPORTER.word());

  JsonObject daemonSet() {
    NpuCluster.Exporter exporter = cluster.exporter();
    JsonObject container =
        Pods.container(
            Part.EXPORTER.word(),
            Pods.image(exporter.image(), installation, cluster),
            Pods.PROGRAMS + "npu-exporter",
            List.of(
                "-ip=0.0.0.0",
                "-port=" + exporter.port(),
                "-driverRoot=" + Names.DRIVER_LINK,
                "-metricsHccn=" + exporter.hccn(),
                "-maxBackups=1"),
            Pods.privileged());
    List<Mount> mounts =
        List.of(
            Mount.PLUGINS,
            Mount.podResources(cluster),
            Mount.DEVICES,
            Mount.DRIVER,
            Mount.scratch("pod-log", "/var/log/mindx-dl/npu-exporter"));
    JsonObject spec = Pods.spec(container, mounts, cluster);
    JsonObject port = object("name", Pods.PORT_NAME, "containerPort", exporter.port());
    if (exporter.hostNetwork()) {
      spec.addProperty("hostNetwork", true);
      port.addProperty("hostPort", exporter.port());
    }
    Pods.set(
        container,
        "env",
        List.of(Pods.driverLibraries()),
        "ports",
        List.of(port),
        "resources",
        Pods.resources("50m", "160Mi", "512Mi"));
    Pods.probe(container, "/", "/");
    return DaemonSets.manifest(metadata(), Map.of(Names.DRIVER, Names.DRIVER_AVAILABLE), spec);
  }

  JsonObject service() {
    JsonObject port =
        object(
            "name",
            Pods.PORT_NAME,
            "port",
            cluster.exporter().port(),
            "targetPort",
            Pods.PORT_NAME);
    return object(
        "apiVersion",
        "v1",
        "kind",
        "Service",
        "metadata",
        metadata(),
        "spec",
        object(
            "clusterIP",
            "None",
            "publishNotReadyAddresses",
            true,
            "selector",
            LABELS,
            "ports",
            List.of(port)));
  }

  JsonObject serviceMonitor() {
    NpuCluster.ServiceMonitor monitor = cluster.exporter().serviceMonitor();
    Map<String, String> labels = new TreeMap<>(LABELS);
    labels.putAll(monitor.labels());
    labels.put(Names.MANAGED_BY, Names.MANAGER);
    // The dashboard and the alerts call a node by its instance label.
    JsonObject instance =
        object(
            "action",
            "replace",
            "sourceLabels",
            List.of("__meta_kubernetes_pod_node_name"),
            "targetLabel",
            "instance");
    JsonObject endpoint =
        object(
            "port",
            Pods.PORT_NAME,
            "path",
            "/metrics",
            "interval",
            monitor.intervalSeconds() + "s",
            // A chip's series name the namespace of the pod that holds it.
            "honorLabels",
            true,
            "relabelings",
            List.of(instance));
    String namespace =
        monitor.namespace().isEmpty() ? installation.namespace() : monitor.namespace();
    return object(
        "apiVersion",
        ServiceMonitors.API_VERSION,
        "kind",
        "ServiceMonitor",
        "metadata",
        Ownership.metadata(namespace, NAME, labels, owners),
        "spec",
        object(
            "namespaceSelector", object("matchNames", List.of(installation.namespace())),
            "selector", object("matchLabels", LABELS),
            "endpoints", List.of(endpoint)));
  }

  private JsonObject metadata() {
    return Ownership.metadata(installation.namespace(), NAME, LABELS, owners);
  }
}
