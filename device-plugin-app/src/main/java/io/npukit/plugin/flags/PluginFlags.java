package io.npukit.plugin.flags;

import static io.npukit.command.flags.Flag.bool;
import static io.npukit.command.flags.Flag.integer;
import static io.npukit.command.flags.Flag.string;
import static io.npukit.command.flags.Flag.unsigned;

import io.npukit.command.flags.Flag;
import java.util.ArrayList;
import java.util.List;

/** The table of flags. Each range is the widest that any release of the vendor's plugin accepts. */
final class PluginFlags {
  static final Flag VERSION = bool("version", false, "Print the version and exit");
  static final Flag USE_ASCEND_DOCKER =
      bool(
          "useAscendDocker",
          true,
          "Let Ascend Docker Runtime inject the devices, where it is installed",
          "userAscendDocker");
  static final Flag VOLCANO_TYPE = bool("volcanoType", false, "Let Volcano choose the chips");
  static final Flag DRA = bool("dra", false, "Serve the chips through Dynamic Resource Allocation");
  static final Flag PRESET_VIRTUAL_DEVICE =
      bool("presetVirtualDevice", true, "Offer the vNPUs that exist; false makes them for pods");
  static final Flag HOT_RESET =
      integer("hotReset", -1, -1, 2, "0 or 2 resets faulty chips once idle; -1 never does");
  static final Flag SHARE_DEV_COUNT =
      unsigned("shareDevCount", 1, 1, 100, "Containers that may share a 310P or 310B");
  static final Flag MIXED_INSERT =
      bool("use310PMixedInsert", false, "Offer a resource for each 310P card model");
  static final Flag FD_FLAG = bool("fdFlag", false, "Serve a FusionDirector edge station");
  static final Flag AUTO_STOWING =
      bool("autoStowing", true, "In Volcano mode, let a recovered chip rejoin without an admin");
  static final Flag LIST_WATCH_PERIOD =
      integer("listWatchPeriod", 5, 3, 1800, "Seconds between polls");
  static final Flag DEVICE_RESET_TIMEOUT =
      integer("deviceResetTimeout", 60, 10, 600, "Seconds that readiness waits for booting cards");
  static final Flag ENABLE_HEALTHZ = bool("enable-healthz", false, "Serve the vendor's probe");
  static final Flag HEALTHZ_ADDRESS =
      string("healthz-address", "PORT", "11251", "Port of that probe, from 1025 to 65535");
  static final Flag LOG_FILE =
      string(
          "logFile",
          "FILE",
          "/var/log/mindx-dl/devicePlugin/devicePlugin.log",
          "The log file; the default lies under -hostRoot");
  static final Flag EDGE_LOG_FILE =
      string(
          "edgeLogFile",
          "FILE",
          "/var/alog/AtlasEdge_log/devicePlugin.log",
          "The log file with -fdFlag; the default lies under -hostRoot");
  static final Flag LOG_LEVEL =
      integer("logLevel", 0, -1, 3, "-1 debug, 0 info, 1 warning, 2 error, 3 critical");
  static final Flag MAX_AGE = integer("maxAge", 7, 7, 700, "Days to keep rotated logs");
  static final Flag MAX_BACKUPS = integer("maxBackups", 30, 1, 180, "Rotated logs to keep");

  static final Flag KUBE_CONFIG = string("kubeConfig", "FILE", "", "A sealed or plain KubeConfig");

  static final Flag HOST_ROOT = string("hostRoot", "DIR", "/", "Prefix for every host path");
  static final Flag DRIVER_ROOT =
      string(
          "driverRoot", "DIR", "", "The host's driver tree, under -hostRoot, in place of a search");
  static final Flag STATE_DIR =
      string(
          "stateDir",
          "DIR",
          "/var/lib/kubelet/device-plugins/npukit",
          "The node's lock and state; the default lies under -hostRoot");
  static final Flag SIMULATE =
      string("simulate", "MACHINE", "", "Serve a simulated machine instead of the driver's chips");
  static final Flag DEVICE_INJECTION =
      string(
          "deviceInjection", "WAY", "auto", "How containers get chips: auto, runtime, nodes, cdi");
  static final Flag PLACEMENT =
      string("placement", "POLICY", "compact", "How chips are chosen: compact, vendor");
  static final Flag ILLEGAL_PLACEMENT =
      string("illegalPlacement", "ACTION", "warn", "When no legal set is free: warn, reject");
  static final Flag NUMA_HINTS = bool("numaHints", false, "Publish each chip's NUMA node");
  static final Flag EXCLUDE_DEVICES =
      string("excludeDevices", "IDS", "", "Physical IDs to keep out of Kubernetes, such as 0,3");
  static final Flag METRICS_ADDRESS =
      string("metricsAddress", "HOST:PORT", "", "Serve /metrics, /healthz and /readyz there");
  static final Flag METRICS_HCCN =
      bool("metricsHccn", true, "Run hccn_tool for the network's metrics");
  static final Flag TRUST_OWNER =
      string("trustOwner", "USER", "", "A name or uid, besides root, that may own libdcmi.so");
  static final Flag SERVER_ID =
      string("serverId", "KIND", "nodeIP", "A pod's server_id in the rank table: nodeIP, podUID");
  static final Flag OBSERVE_ONLY =
      bool("observeOnly", false, "Change nothing, and report where the running plugin differs");

  // For the flags without effect, the usage is the reason.
  static final Flag MODE = string("mode", "CHIP", "", "The driver tells the chip type");
  static final Flag LINKDOWN_TIMEOUT =
      integer("linkdownTimeout", 30, 1, 30, "The vendor's plugin does not use it either");
  static final Flag DEAL_WATCH_HANDLER =
      bool("dealWatchHandler", false, "Pods are always listed again after a gap in their watch");
  static final Flag CHECK_CACHED_PODS =
      bool("checkCachedPods", true, "A watch that falls silent is always replaced");
  static final Flag THIRD_PARTY_SCAN_DELAY =
      integer(
          "thirdPartyScanDelay",
          300,
          0,
          Long.MAX_VALUE,
          "The driver is scanned again all the time");

  static final List<Flag> WORKING =
      List.of(
          VERSION,
          USE_ASCEND_DOCKER,
          VOLCANO_TYPE,
          PRESET_VIRTUAL_DEVICE,
          HOT_RESET,
          SHARE_DEV_COUNT,
          MIXED_INSERT,
          FD_FLAG,
          AUTO_STOWING,
          LIST_WATCH_PERIOD,
          DEVICE_RESET_TIMEOUT,
          ENABLE_HEALTHZ,
          HEALTHZ_ADDRESS,
          LOG_FILE,
          EDGE_LOG_FILE,
          LOG_LEVEL,
          MAX_AGE,
          MAX_BACKUPS,
          KUBE_CONFIG,
          HOST_ROOT,
          DRIVER_ROOT,
          STATE_DIR,
          SIMULATE,
          DEVICE_INJECTION,
          PLACEMENT,
          ILLEGAL_PLACEMENT,
          NUMA_HINTS,
          EXCLUDE_DEVICES,
          METRICS_ADDRESS,
          METRICS_HCCN,
          TRUST_OWNER,
          SERVER_ID,
          OBSERVE_ONLY,
          DRA);

  static final List<Flag> WITHOUT_EFFECT =
      List.of(
          MODE, LINKDOWN_TIMEOUT, DEAL_WATCH_HANDLER, CHECK_CACHED_PODS, THIRD_PARTY_SCAN_DELAY);

  /** Only the default is accepted. The usage names the feature that another value asks for. */
  static final List<Flag> UNSUPPORTED =
      List.of(
          bool("enableSlowNode", false, "slow-node detection"),
          string("softShareDevConfigDir", "DIR", "", "software partitioning"),
          bool("useSingleDieMode", false, "single-die passthrough on A3"),
          bool("getPodFromKubelet", false, "reading pods from the kubelet"),
          string("tls-cert-file", "FILE", "", "TLS for the probe"),
          string("tls-private-key-file", "FILE", "", "TLS for the probe"));

  private PluginFlags() {}

  static List<Flag> all() {
    List<Flag> all = new ArrayList<>(WORKING);
    all.addAll(WITHOUT_EFFECT);
    all.addAll(UNSUPPORTED);
    return all;
  }
}
