package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Map;

/** NPU nodes that have the same driver and policies. */
public record NpuPool(Metadata metadata, Spec spec, Status status) {
  /** Returns the pool's name. */
  public String name() {
    return metadata.name();
  }

  /**
   * What the admin wants.
   *
   * @param nodeSelector empty for every NPU node
   */
  public record Spec(
      Map<String, String> nodeSelector,
      PoolDriver driver,
      Devices devices,
      Upgrade upgrade,
      Recovery recovery,
      Hccn hccn) {}

  /**
   * The pool's driver.
   *
   * @param image the source of each package that names none, with placeholders. Without a tag it
   *     gets {@code {version}-{chip}-{kernel}-{os}}.
   * @param readyTimeoutSeconds how long a driver may take to work after an install or a boot
   */
  public record PoolDriver(
      Mode mode,
      String version,
      String image,
      List<PackageChoice> packages,
      Firmware firmware,
      boolean installForAll,
      @Default("1200") int readyTimeoutSeconds,
      RebootMethod rebootMethod) {}

  /** The firmware, for {@link Mode#HOST_INSTALL}. Without a version it is left alone. */
  public record Firmware(String version, List<PackageChoice> packages) {}

  /** How a node is rebooted. */
  public enum RebootMethod {
    /** By the host's {@code systemctl} or {@code reboot}. */
    @SerializedName("Orderly")
    ORDERLY,
    /** At once, after a sync. For virtual machines that hang on the way down. */
    @SerializedName("SysRq")
    SYSRQ
  }

  /** Who exposes the chips to Kubernetes. */
  public record Devices(Owner owner, Plugin plugin) {}

  /** The one program that hands out a node's chips. */
  public enum Owner {
    @SerializedName("Plugin")
    PLUGIN,
    /** Our plugin too, which then serves ResourceClaims. */
    @SerializedName("DRA")
    DRA,
    @SerializedName("HAMi")
    HAMI,
    @SerializedName("None")
    NONE;

    /** Tells whether it is our plugin, in either of its modes. */
    public boolean runsPlugin() {
      return this == PLUGIN || this == DRA;
    }
  }

  /**
   * Our device plugin.
   *
   * @param image empty for the operator's own
   * @param args more flags, one to an entry
   */
  public record Plugin(String image, boolean volcano, List<String> args) {}

  /**
   * How nodes get a new driver.
   *
   * @param maxUnavailable nodes out at once, for upgrades and recoveries: a number, or a share such
   *     as {@code 10%}, which is rounded down but is at least 1
   * @param canarySelector these nodes go first, and the others only once all of them are done
   * @param drainTimeoutSeconds how long to wait for a node's NPU pods to be gone
   */
  public record Upgrade(
      boolean paused,
      @Default("1") String maxUnavailable,
      Map<String, String> canarySelector,
      Jobs jobs,
      @Default("604800") int drainTimeoutSeconds,
      Reboot reboot) {}

  /** What becomes of the NPU pods of a node whose turn it is. */
  public enum Jobs {
    @SerializedName("Wait")
    WAIT,
    @SerializedName("Evict")
    EVICT
  }

  /** Whether the reboot of an upgrade needs an admin. */
  public enum Reboot {
    @SerializedName("OnApproval")
    ON_APPROVAL,
    @SerializedName("Automatic")
    AUTOMATIC
  }

  /** What to do when chips stop answering. */
  public record Recovery(Healing policy, @Default("60") int probeSeconds) {}

  /** Whether a node whose chips do not answer is rebooted. */
  public enum Healing {
    @SerializedName("Off")
    OFF,
    @SerializedName("OnApproval")
    ON_APPROVAL,
    @SerializedName("Automatic")
    AUTOMATIC
  }

  /** The chips' own network, which is only ever read. */
  public record Hccn(boolean observe) {}

  /**
   * What the operator found.
   *
   * @param updatedNodes those that have the wanted driver
   * @param unavailableNodes those that the operator has taken out
   */
  public record Status(
      long observedGeneration,
      int nodes,
      int readyNodes,
      int updatedNodes,
      int unavailableNodes,
      int failedNodes,
      List<Component> components,
      List<Condition> conditions) {}
}
