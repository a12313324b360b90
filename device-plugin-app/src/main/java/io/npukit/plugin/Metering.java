package io.npukit.plugin;

import io.npukit.command.flags.Version;
import io.npukit.metrics.MetricsSettings;
import io.npukit.metrics.NodeMetrics;
import io.npukit.metrics.Page;
import io.npukit.node.LiveNode;
import io.npukit.plugin.flags.Settings;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Starts the plugin's metrics once the kubelet is served, or at a scrape before that. */
final class Metering implements AutoCloseable {
  private final LiveNode node;
  private final Settings settings;
  private final Optional<ApiAccess> api;
  private @Nullable NodeMetrics metrics;
  private boolean closed;

  Metering(LiveNode node, Settings settings, Optional<ApiAccess> api) {
    this.node = node;
    this.settings = settings;
    this.api = api;
  }

  void startAfter(BooleanSupplier urgentWorkDone) {
    Thread thread =
        new Thread(
            () -> {
              try {
                HeadStart.ample(urgentWorkDone).await();
                started();
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            },
            "npukit-metrics-start");
    thread.setDaemon(true);
    thread.start();
  }

  Optional<Page> scrape() {
    return started().map(NodeMetrics::scrape);
  }

  private synchronized Optional<NodeMetrics> started() {
    if (metrics == null && !closed) {
      metrics =
          NodeMetrics.start(
              node,
              new MetricsSettings(settings.hostRoot(), Version.text(), !settings.observeOnly())
                  .withDriverRoot(settings.driverRoot())
                  .withHccnTool(settings.metricsHccn()),
              node::tenants,
              () -> api.flatMap(ApiAccess::status));
    }
    return Optional.ofNullable(metrics);
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (metrics != null) {
      metrics.close();
    }
  }
}
