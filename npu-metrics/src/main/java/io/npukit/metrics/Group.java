package io.npukit.metrics;

import java.time.Duration;

/** The vendor's groups of metrics. Each is sampled as one, and can be switched off. */
enum Group {
  VERSION("version", 86_400, Lane.NONE),
  NODE_BASE("nodeBase", 86_400, Lane.NONE),
  UTILIZATION("utilization", 1, Lane.QUICK),
  NPU("npu", 5, Lane.QUICK),
  DDR("ddr", 10, Lane.QUICK),
  HBM("hbm", 60, Lane.QUICK),
  SIO("sio", 60, Lane.QUICK),
  VNPU("vnpu", 60, Lane.QUICK),
  HCCS("hccs", 60, Lane.WINDOW),
  PCIE("pcie", 60, Lane.WINDOW),
  NETWORK("network", 60, Lane.TOOL),
  ROCE("roce", 60, Lane.TOOL),
  OPTICAL("optical", 60, Lane.TOOL);

  /** Each lane has threads of its own, so that slow samples wait only for their like. */
  enum Lane {
    NONE,
    QUICK,
    WINDOW,
    TOOL
  }

  private final String vendorName;
  private final int seconds;
  private final Lane lane;

  Group(String vendorName, int seconds, Lane lane) {
    this.vendorName = vendorName;
    this.seconds = seconds;
    this.lane = lane;
  }

  String vendorName() {
    return vendorName;
  }

  Duration vendorInterval() {
    return Duration.ofSeconds(seconds);
  }

  Lane lane() {
    return lane;
  }
}
