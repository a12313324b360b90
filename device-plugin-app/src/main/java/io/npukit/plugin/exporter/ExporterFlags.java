package io.npukit.plugin.exporter;

import static io.npukit.command.flags.Flag.bool;
import static io.npukit.command.flags.Flag.integer;
import static io.npukit.command.flags.Flag.string;

import io.npukit.command.flags.Flag;
import io.npukit.command.flags.FlagHelp;
import java.util.List;
import java.util.stream.Stream;

/** The table of flags: the vendor's exporter's, and some that mean what the plugin's do. */
final class ExporterFlags {
  static final Flag VERSION = bool("version", false, "Print the version and exit");
  static final Flag IP = string("ip", "ADDRESS", "", "Where to listen, such as 0.0.0.0; required");
  static final Flag PORT = integer("port", 8082, 1025, 40_000, "The port of /metrics");
  static final Flag UPDATE_TIME =
      integer("updateTime", 0, 0, 60, "Seconds between samples; 0 takes each group's own");
  static final Flag PCIE_WINDOW =
      integer("profilingTime", 200, 1, 2000, "Milliseconds for which PCIe traffic is measured");
  static final Flag HCCS_WINDOW =
      integer("hccsBWProfilingTime", 200, 1, 1000, "The same for HCCS traffic");
  static final Flag CONCURRENCY = integer("concurrency", 5, 1, 512, "Scrapes served at once");
  static final Flag CLIENT_LIMIT = integer("limitIPConn", 5, 1, 128, "The same for one client");
  static final Flag CONNECTIONS = integer("limitTotalConn", 20, 1, 512, "Open connections");
  static final Flag RATE = string("limitIPReq", "N/SECONDS", "20/1", "Scrapes of one client");
  static final Flag CACHE_SIZE =
      integer("cacheSize", 102_400, 1, 1_024_000, "Clients whose rate is remembered");
  static final Flag ENABLE_HEALTHZ = bool("enable-healthz", false, "Serve the vendor's probe");
  static final Flag HEALTHZ_PORT =
      integer("healthz-address", 11_251, 1025, 65_535, "The port of that probe");
  static final Flag LOG_FILE =
      string(
          "logFile",
          "FILE",
          "/var/log/mindx-dl/npu-exporter/npu-exporter.log",
          "The log file; the default lies under -hostRoot");
  static final Flag LOG_LEVEL =
      integer("logLevel", 0, -1, 3, "-1 debug, 0 info, 1 warning, 2 error, 3 critical");
  static final Flag MAX_AGE = integer("maxAge", 7, 7, 700, "Days to keep rotated logs");
  static final Flag MAX_BACKUPS = integer("maxBackups", 30, 1, 180, "Rotated logs to keep");

  static final Flag HOST_ROOT = string("hostRoot", "DIR", "/", "Prefix for every host path");
  static final Flag DRIVER_ROOT =
      string(
          "driverRoot", "DIR", "", "The host's driver tree, under -hostRoot, in place of a search");
  static final Flag STATE_DIR =
      string(
          "stateDir",
          "DIR",
          "/var/lib/kubelet/device-plugins/npukit",
          "Where a pause is stored; the default lies under -hostRoot");
  static final Flag SIMULATE =
      string("simulate", "MACHINE", "", "Show a simulated machine instead of the driver's chips");
  static final Flag TRUST_OWNER =
      string("trustOwner", "USER", "", "A name or uid, besides root, that may own libdcmi.so");
  static final Flag METRICS_HCCN =
      bool("metricsHccn", true, "Run hccn_tool for the network's metrics");

  // For the flags without effect, the usage is the reason.
  private static final String NO_RUNTIME = "The kubelet tells the containers, on any runtime";
  static final Flag CONTAINER_MODE = string("containerMode", "RUNTIME", "docker", NO_RUNTIME);
  static final Flag RESET_TIMEOUT =
      integer("deviceResetTimeout", 600, 10, 600, "Each chip appears once it has booted");

  static final List<Flag> WORKING =
      List.of(
          VERSION,
          IP,
          PORT,
          UPDATE_TIME,
          PCIE_WINDOW,
          HCCS_WINDOW,
          CONCURRENCY,
          CLIENT_LIMIT,
          CONNECTIONS,
          RATE,
          CACHE_SIZE,
          ENABLE_HEALTHZ,
          HEALTHZ_PORT,
          LOG_FILE,
          LOG_LEVEL,
          MAX_AGE,
          MAX_BACKUPS,
          HOST_ROOT,
          DRIVER_ROOT,
          STATE_DIR,
          SIMULATE,
          TRUST_OWNER,
          METRICS_HCCN);

  static final List<Flag> WITHOUT_EFFECT =
      List.of(
          CONTAINER_MODE,
          string("endpoint", "SOCKET", "", NO_RUNTIME),
          string("containerd", "SOCKET", "", NO_RUNTIME),
          RESET_TIMEOUT,
          string("poll_interval", "TIME", "1s", "It applies only to Telegraf"),
          bool("enableLegacyMetrics", false, "It applies only to the Ascend 950"));

  /** Only the default is accepted. The usage names the feature that another value asks for. */
  static final List<Flag> UNSUPPORTED =
      List.of(
          string("platform", "NAME", "Prometheus", "running as a Telegraf input"),
          string("textMetricsFilePath", "FILES", "", "republishing files of metrics"),
          string("tls-cert-file", "FILE", "", "TLS for the probe"),
          string("tls-private-key-file", "FILE", "", "TLS for the probe"));

  private ExporterFlags() {}

  static List<Flag> all() {
    return Stream.of(WORKING, WITHOUT_EFFECT, UNSUPPORTED).flatMap(List::stream).toList();
  }

  static String help() {
    StringBuilder text =
        new StringBuilder(
            """
            Usage: npu-exporter -ip=ADDRESS [flags]

            Serves the metrics of this node's Ascend NPUs to Prometheus. It only reads the chips.
            Write -flag=value. A Boolean flag alone means true.

            Flags:
            """);
    FlagHelp.describe(text, WORKING);
    FlagHelp.describeIdle(text, WITHOUT_EFFECT, UNSUPPORTED);
    return text.toString();
  }
}
