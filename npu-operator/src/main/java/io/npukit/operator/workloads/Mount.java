package io.npukit.operator.workloads;

import static io.npukit.operator.api.Json.object;

import com.google.gson.JsonObject;
import io.npukit.operator.api.Names;
import io.npukit.operator.api.NpuCluster;

/**
 * A volume, and where a container sees it.
 *
 * @param host the path on the host; empty for a folder that goes with the pod
 * @param type what the kubelet requires of that path
 */
record Mount(String name, String host, String type, String at, Access access) {
  enum Access {
    READ,
    WRITE,
    /** Writable, and it shows what the host mounts later. */
    FOLLOW
  }

  /** A privileged container's own /dev is a copy, which chips that boot late never join. */
  static final Mount DEVICES = same("dev", "/dev", "Directory", Access.WRITE);

  static final Mount DRIVER = same("driver", Names.DRIVER_LINK, "Directory", Access.READ);

  /** The kubelet keeps this folder in place whatever its root. It holds the node's state too. */
  static final Mount PLUGINS =
      same("device-plugin", "/var/lib/kubelet/device-plugins", "Directory", Access.WRITE);

  /** The plugin tells the kubelet this path, so it does not follow the kubelet's root. */
  static final Mount DRA_SOCKET =
      same(
          "dra-socket",
          "/var/lib/kubelet/plugins/" + Names.DRA_DRIVER,
          "DirectoryOrCreate",
          Access.WRITE);

  static Mount same(String name, String path, String type, Access access) {
    return new Mount(name, path, type, path, access);
  }

  static Mount scratch(String name, String at) {
    return new Mount(name, "", "", at, Access.WRITE);
  }

  static Mount podResources(NpuCluster.Spec cluster) {
    return ofKubelet(cluster, "pod-resource", "pod-resources", "Directory", Access.READ);
  }

  static Mount pluginRegistry(NpuCluster.Spec cluster) {
    return ofKubelet(
        cluster, "dra-registry", "plugins_registry", "DirectoryOrCreate", Access.WRITE);
  }

  private static Mount ofKubelet(
      NpuCluster.Spec cluster, String name, String folder, String type, Access access) {
    String host = (cluster.kubeletRoot() + "/" + folder).replaceAll("/+", "/");
    return new Mount(name, host, type, "/var/lib/kubelet/" + folder, access);
  }

  JsonObject volume() {
    return host.isEmpty()
        ? object("name", name, "emptyDir", new JsonObject())
        : object("name", name, "hostPath", object("path", host, "type", type));
  }

  JsonObject volumeMount() {
    JsonObject mount = object("name", name, "mountPath", at);
    switch (access) {
      case READ -> mount.addProperty("readOnly", true);
      case FOLLOW -> mount.addProperty("mountPropagation", "HostToContainer");
      case WRITE -> {}
    }
    return mount;
  }
}
