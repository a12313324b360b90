package io.npukit.plugin.exporter;

import io.npukit.bridge.kubelet.KubeletTenants;
import io.npukit.command.http.ProbeAnswer;
import io.npukit.command.http.Route;
import io.npukit.command.http.WebServer;
import io.npukit.dcmi.Dcmi;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.metrics.NodeMetrics;
import io.npukit.metrics.Page;
import io.npukit.node.DriverSource;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.plugin.control.Restart;
import io.npukit.plugin.http.MetricsRoute;
import io.npukit.plugin.http.Throttle;
import io.npukit.plugin.process.Accounts;
import io.npukit.plugin.process.Parts;
import io.npukit.plugin.process.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the metrics of a node that another plugin owns. Thread-safe. */
final class Exporter implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Exporter.class);

  private final ExporterSettings settings;
  private final boolean inPod;
  private final Consumer<Restart> restart;
  private final Parts parts = new Parts();
  private volatile @Nullable PauseKeeper keeper;

  Exporter(ExporterSettings settings, Map<String, String> environment, Consumer<Restart> restart) {
    this.settings = settings;
    this.inPod = Restart.isInPod(environment);
    this.restart = restart;
  }

  @Override
  public synchronized void start() throws IOException {
    Path hostRoot = settings.metrics().hostRoot();
    PauseKeeper pause = parts.own(new PauseKeeper(settings.stateDir(), hostRoot, inPod, restart));
    keeper = pause;
    if (pause.open()) {
      LOG.warn("Paused: the driver is not loaded, and no chip is shown. Run `npukit resume`.");
      listen(() -> NodeMetrics.whilePaused(settings.metrics().version()));
    } else {
      // With no state folder and no option, the node changes nothing.
      LiveNode node =
          parts.own(
              LiveNode.start(
                  NodeSettings.defaults()
                      .withHostRoot(hostRoot)
                      .with(NodeSettings.Option.SIMULATED, settings.simulate().isPresent()),
                  driver()));
      KubeletTenants tenants = parts.own(KubeletTenants.start(node, hostRoot));
      NodeMetrics metrics =
          parts.own(NodeMetrics.start(node, settings.metrics(), tenants::current, Optional::empty));
      listen(metrics::scrape);
    }
    pause.start();
  }

  private DriverSource driver() throws IOException {
    Dcmi.Builder dcmi =
        Accounts.trusting(
            settings.trustOwner(), settings.metrics().hostRoot(), settings.metrics().driverRoot());
    if (settings.simulate().isEmpty()) {
      return dcmi::open;
    }
    String machine = settings.simulate().get();
    LOG.warn("Simulating the machine {}: no real chip is read.", machine);
    return () -> SimulatedDriver.of(machine);
  }

  private void listen(Supplier<Page> pages) throws IOException {
    ExporterSettings.Limits limits = settings.limits();
    Throttle throttle =
        new Throttle(
            limits.atOnce(), limits.ofOneClient(), Optional.of(limits.rate()), limits.clients());
    WebServer.limitConnections(limits.connections());
    parts.own(
        WebServer.start(
            settings.address(),
            "-ip and -port",
            limits.atOnce() + WebServer.USUAL_THREADS,
            Map.of(
                "/",
                Route.probe(() -> ProbeAnswer.passed("npu-exporter: the metrics are at /metrics.")),
                "/metrics",
                throttle.around(new MetricsRoute(() -> Optional.of(pages.get()))))));
    if (settings.healthzPort().isPresent()) {
      parts.own(
          WebServer.start(
              InetSocketAddress.createUnresolved(
                  settings.address().getHostString(), settings.healthzPort().get()),
              "-healthz-address",
              WebServer.USUAL_THREADS,
              Map.of("/", Route.probe(() -> ProbeAnswer.passed("ok")))));
    }
    LOG.info("Metrics are served on port {}.", settings.address().getPort());
  }

  @Override
  public void hangUp() {
    LOG.info("Ignoring SIGHUP: the file of groups is followed anyway.");
  }

  @Override
  public void awaitAnswers() throws InterruptedException {
    PauseKeeper now = keeper;
    if (now != null) {
      now.awaitAnswers();
    }
  }

  @Override
  public synchronized void close() {
    parts.close();
  }
}
