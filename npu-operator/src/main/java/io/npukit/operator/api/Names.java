package io.npukit.operator.api;

import java.util.List;

/** The labels, annotations and host paths that the operator's programs and its users share. */
public final class Names {
  /** Node label: {@code true} makes it an NPU node. Discovery never changes a value that is set. */
  public static final String PRESENT = "npukit.io/npu.present";

  /** Node label, by an admin: the chip's word in package names, in place of the agent's finding. */
  public static final String CHIP = "npukit.io/npu.chip";

  /** Node label, by an admin: the system's word in image tags, in place of the agent's finding. */
  public static final String OS = "npukit.io/os";

  /** Node label, by an admin: {@code true} leaves the node out of upgrades. */
  public static final String SKIP_UPGRADE = "npukit.io/skip-upgrade";

  /** Label of a node, and of a pool's workloads and pods: the pool. It places the agent. */
  public static final String POOL = "npukit.io/pool";

  /** Node label: the pool whose device plugin runs there. Absent while none may. */
  public static final String PLUGIN = "npukit.io/plugin";

  /** Node label: {@value #DRIVER_AVAILABLE} while programs may hold the driver, or else absent. */
  public static final String DRIVER = "npukit.io/driver";

  /** The one value of {@link #DRIVER}. */
  public static final String DRIVER_AVAILABLE = "available";

  /** Node annotation: the cordon is the operator's, and so the operator may lift it. */
  public static final String CORDONED = "npukit.io/cordoned";

  /** Node taint: claims keep our plugin beside another owner of the chips. */
  public static final String TWO_OWNERS = "npukit.io/two-owners";

  /** NPUNode annotation, by an admin: the reboot request that may go ahead. */
  public static final String APPROVE_REBOOT = "npukit.io/approve-reboot";

  /** NPUNode annotation, by an admin: each new value gives a failed node one more attempt. */
  public static final String RETRY = "npukit.io/retry";

  /** Label of all that the operator creates, pods included. Its value is {@link #MANAGER}. */
  public static final String MANAGED_BY = "app.kubernetes.io/managed-by";

  /** The value of {@link #MANAGED_BY}. */
  public static final String MANAGER = "npu-operator";

  /** Label of the operator's workloads and pods: the {@link Part#word} of a part. */
  public static final String COMPONENT = "app.kubernetes.io/component";

  /** The only NPUCluster that counts. */
  public static final String CLUSTER = "cluster";

  /** The RuntimeClass, and the handler in containerd. */
  public static final String RUNTIME_CLASS = "ascend";

  /** The driver's name in ResourceSlices and ResourceClaims. */
  public static final String DRA_DRIVER = "npu.huawei.com";

  /** The DeviceClass of whole chips. */
  public static final String CHIP_CLASS = DRA_DRIVER;

  /** The DeviceClass of static vNPUs. */
  public static final String VNPU_CLASS = "vnpu.huawei.com";

  /** The agent's folder on the host. */
  public static final String AGENT_FOLDER = "/var/lib/npukit";

  /** A relative link to the host's driver tree, wherever that is. The agent keeps it. */
  public static final String DRIVER_LINK = AGENT_FOLDER + "/driver";

  /** Where a fetch pod leaves a package, under its SHA-256, for the agent to verify. */
  public static final String INCOMING = AGENT_FOLDER + "/incoming";

  /** The folder of an image that has its packages: {@code driver}, {@code firmware} and so on. */
  public static final String IMAGE_PACKAGES = "/packages";

  private Names() {}

  /** Tells whether a resource is an NPU or a share of one, under the vendor's or HAMi's names. */
  public static boolean isNpuResource(String resource, List<String> extraResources) {
    return resource.startsWith("huawei.com/Ascend")
        || resource.startsWith("huawei.com/npu")
        || extraResources.contains(resource);
  }
}
