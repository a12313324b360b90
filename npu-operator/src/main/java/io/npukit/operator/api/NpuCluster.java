package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The settings of the whole cluster. Without one, the defaults hold. */
public record NpuCluster(Metadata metadata, Spec spec, Status status) {
  /**
   * What the admin wants.
   *
   * @param extraResources names of resources that stand for NPUs, beside the vendor's and HAMi's
   * @param kubeletRoot the kubelet's {@code --root-dir}
   */
  public record Spec(
      ContainerRuntime runtime,
      Webhook webhook,
      Exporter exporter,
      Discovery discovery,
      Registry registry,
      RebootBudget rebootBudget,
      List<String> extraResources,
      @Default("/var/lib/kubelet") String kubeletRoot) {}

  /** How containers get their chips. */
  public enum Integration {
    /** The plugin hands over device nodes, and the runtime is only reported. */
    @SerializedName("None")
    NONE,
    /** Through Ascend Docker Runtime, which pods choose with the RuntimeClass. */
    @SerializedName("RuntimeClass")
    RUNTIME_CLASS,
    /** As CDI devices. The RuntimeClass exists for pods that name it, and leads to runc. */
    @SerializedName("CDI")
    CDI
  }

  /**
   * The container runtime.
   *
   * @param editConfig whether the agent may edit containerd's configuration and restart it
   * @param packages Ascend Docker Runtime's {@code .run} packages; none if the hosts have it
   */
  public record ContainerRuntime(
      Integration integration,
      boolean editConfig,
      Containerd containerd,
      List<PackageChoice> packages) {}

  /** Where containerd and Ascend Docker Runtime are on a host. */
  public record Containerd(
      @Default("/etc/containerd/config.toml") String configPath,
      @Default("/run/containerd/containerd.sock") String socket,
      @Default("containerd") String service,
      @Default("/usr/local/Ascend/Ascend-Docker-Runtime/ascend-docker-runtime")
          String ascendRuntime) {}

  /** The webhook that gives NPU pods the RuntimeClass. */
  public record Webhook(boolean enabled) {}

  /**
   * The metrics exporter.
   *
   * @param image empty for the operator's own
   * @param hccn whether it runs hccn_tool, for the network's metrics
   */
  public record Exporter(
      boolean enabled,
      String image,
      @Default("8082") int port,
      boolean hostNetwork,
      boolean hccn,
      ServiceMonitor serviceMonitor) {}

  /**
   * The exporter's ServiceMonitor.
   *
   * @param namespace empty for the operator's own
   * @param labels what Prometheus selects it by
   */
  public record ServiceMonitor(
      @Default("true") boolean enabled,
      String namespace,
      Map<String, String> labels,
      @Default("30") int intervalSeconds) {}

  /** The search for NPUs on every node. */
  public record Discovery(@Default("true") boolean enabled) {}

  /**
   * Where images come from.
   *
   * @param pullSecrets names of Secrets in the operator's namespace
   */
  public record Registry(List<Mirror> mirrors, List<String> pullSecrets) {
    /** Returns the reference to pull. The longest {@code from} that fits applies, once. */
    public String map(String image) {
      return mirrors.stream()
          .filter(mirror -> mirror.fits(image))
          .max(
              Comparator.comparingInt(
                  mirror -> mirror.from().equals("*") ? 0 : mirror.from().length()))
          .map(mirror -> mirror.apply(image))
          .orElse(image);
    }
  }

  /**
   * Replaces the start of a reference, as written and in whole parts.
   *
   * @param from a registry, a folder in it or a repository; {@code *} puts {@code to} before all
   */
  public record Mirror(String from, String to) {
    private boolean fits(String image) {
      if (from.equals("*") || image.equals(from)) {
        return true;
      } else if (!image.startsWith(from)) {
        return false;
      }
      String rest = image.substring(from.length());
      // A colon before a slash is a port's, and makes another registry.
      return rest.startsWith("/") || rest.matches("[:@][^/]*");
    }

    private String apply(String image) {
      return from.equals("*") ? to + "/" + image : to + image.substring(from.length());
    }
  }

  /**
   * The bounds on reboots, of upgrades and recoveries together.
   *
   * @param maxConcurrent how many nodes may be rebooting at once
   * @param maxPerNode how many reboots one node may have in {@code periodSeconds}
   * @param haltAt with so many nodes' chips failing at once, no recovery goes on
   * @param windows when nodes may be taken out or rebooted; none means always
   */
  public record RebootBudget(
      @Default("1") int maxConcurrent,
      @Default("3") int maxPerNode,
      @Default("86400") int periodSeconds,
      @Default("3") int haltAt,
      List<Window> windows) {}

  /**
   * A maintenance window.
   *
   * @param days on which it opens, from {@code Mon} to {@code Sun}; none means every day
   * @param start such as {@code 02:30}
   */
  public record Window(
      List<String> days, String start, int durationMinutes, @Default("UTC") String timeZone) {}

  /** What the operator found. */
  public record Status(
      long observedGeneration,
      int nodes,
      int readyNodes,
      List<Component> components,
      List<Condition> conditions) {}
}
