package io.npukit.metrics;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * How a node is sampled.
 *
 * @param hostRoot the folder under which {@code hccn_tool} and the file of groups lie
 * @param version of the program that serves the metrics
 * @param ownsNode whether that program hands out the chips, and so can tell what it did with them
 * @param interval if present, replaces every group's own
 * @param pcieWindow how long PCIe traffic is measured, from 1 to 2,000 ms
 * @param hccsWindow how long HCCS traffic is measured, from 1 to 1,000 ms
 * @param driverRoot the host's path of the driver's tree, if it is not the usual one; may be a link
 * @param hccnTool whether that tool is run; without it the groups that need it are absent
 */
public record MetricsSettings(
    Path hostRoot,
    String version,
    boolean ownsNode,
    Optional<Duration> interval,
    Duration pcieWindow,
    Duration hccsWindow,
    Optional<Path> driverRoot,
    boolean hccnTool) {
  private static final Duration USUAL_WINDOW = Duration.ofMillis(200);

  /** Checks the ranges. */
  public MetricsSettings {
    check("PCIe window", pcieWindow, 1, 2_000);
    check("HCCS window", hccsWindow, 1, 1_000);
    interval.ifPresent(it -> check("interval", it, 1_000, Duration.ofDays(1).toMillis()));
  }

  /** Takes each group's own interval, and windows of 200 ms. */
  public MetricsSettings(Path hostRoot, String version, boolean ownsNode) {
    this(
        hostRoot,
        version,
        ownsNode,
        Optional.empty(),
        USUAL_WINDOW,
        USUAL_WINDOW,
        Optional.empty(),
        true);
  }

  /** Returns these settings with another {@link #driverRoot}. */
  public MetricsSettings withDriverRoot(Optional<Path> value) {
    return new MetricsSettings(
        hostRoot, version, ownsNode, interval, pcieWindow, hccsWindow, value, hccnTool);
  }

  /** Returns these settings with another {@link #hccnTool}. */
  public MetricsSettings withHccnTool(boolean value) {
    return new MetricsSettings(
        hostRoot, version, ownsNode, interval, pcieWindow, hccsWindow, driverRoot, value);
  }

  private static void check(String what, Duration value, long leastMillis, long mostMillis) {
    if (value.toMillis() < leastMillis || value.toMillis() > mostMillis) {
      throw new IllegalArgumentException(
          "The %s must be from %d to %d ms, got %s"
              .formatted(what, leastMillis, mostMillis, value));
    }
  }
}
