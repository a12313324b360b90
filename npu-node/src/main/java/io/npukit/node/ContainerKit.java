package io.npukit.node;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a container needs on a kind of board, beside its own chips' nodes.
 *
 * @param nodes the shared nodes in {@code /dev}, in the vendor's order
 * @param driverFiles what the Ascend runtime would mount, by its path in a container
 * @param environment variables beside those that name the chips
 */
record ContainerKit(
    List<SharedNode> nodes, List<String> driverFiles, Map<String, String> environment) {

  /**
   * A node that all containers share.
   *
   * @param hostNames the nodes that can stand behind it on the host, best first
   */
  record SharedNode(String name, List<String> hostNames, boolean required) {}

  /** Servers and PCIe cards. */
  static final ContainerKit STANDARD =
      new ContainerKit(
          join(required("davinci_manager"), common()),
          List.of(
              "/usr/local/Ascend/driver/lib64",
              "/usr/local/Ascend/driver/include",
              "/usr/local/dcmi",
              "/usr/local/bin/npu-smi",
              "/var/queue_schedule"),
          Map.of());

  /** Atlas 200I SoC A1. */
  static final ContainerKit SOC_A1 =
      new ContainerKit(
          join(
              join(STANDARD.nodes(), optional("event_sched xsmem_dev")),
              required(
                  "vpc vdec sys spi_smbus user_config ts_aisle svm0 log_drv memory_bandwidth"
                      + " upgrade")),
          List.of(
              "/usr/local/Ascend/driver/lib64",
              "/usr/local/bin/npu-smi",
              "/etc/hdcBasic.cfg",
              "/etc/sys_version.conf",
              "/var/queue_schedule"),
          Map.of());

  /** Atlas 200I A2 and 500 A2. */
  static final ContainerKit EDGE_310B =
      new ContainerKit(
          join(
              List.of(
                  new SharedNode(
                      "davinci_manager",
                      List.of("davinci_manager_docker", "davinci_manager"),
                      true)),
              join(
                  common(),
                  optional(
                      "pngd venc upgrade sys svm0 vdec vpc ts_aisle log_drv acodec ai ao vo hdmi"))),
          List.of(
              "/usr/local/Ascend/driver/lib64",
              "/usr/local/sbin/npu-smi",
              "/etc/hdcBasic.cfg",
              "/etc/sys_version.conf",
              "/etc/ld.so.conf.d/mind_so.conf",
              "/var/slogd",
              "/var/dmp_daemon",
              "/var/queue_schedule",
              "/usr/lib64/aicpu_kernels",
              "/usr/lib64/libadump.so",
              "/usr/lib64/libaicpu_processer.so",
              "/usr/lib64/libaicpu_prof.so",
              "/usr/lib64/libaicpu_scheduler.so",
              "/usr/lib64/libaicpu_sharder.so",
              "/usr/lib64/libdcmi.so",
              "/usr/lib64/libdrvdsmi.so",
              "/usr/lib64/libmmpa.so",
              "/usr/lib64/libmpi_dvpp_adapter.so",
              "/usr/lib64/libsemanage.so.2",
              "/usr/lib64/libstackcore.so",
              "/usr/lib64/libtsd_eventclient.so"),
          Map.of("ASCEND_ALLOW_LINK", "True"));

  /** Adds what a FusionDirector edge station has. */
  ContainerKit withEdgeNodes() {
    List<SharedNode> more =
        optional("event_sched hi_dvpp log_drv memory_bandwidth svm0 ts_aisle upgrade").stream()
            .filter(node -> nodes.stream().noneMatch(known -> known.name().equals(node.name())))
            .toList();
    return new ContainerKit(join(nodes, more), driverFiles, environment);
  }

  private static List<SharedNode> common() {
    return optional("hisi_hdc devmm_svm dvpp_cmdlist");
  }

  private static List<SharedNode> required(String names) {
    return nodes(names, true);
  }

  private static List<SharedNode> optional(String names) {
    return nodes(names, false);
  }

  private static List<SharedNode> nodes(String names, boolean required) {
    return Stream.of(names.split(" ", -1))
        .map(name -> new SharedNode(name, List.of(name), required))
        .toList();
  }

  private static <T> List<T> join(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
