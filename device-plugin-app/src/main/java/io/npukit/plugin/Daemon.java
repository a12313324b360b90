package io.npukit.plugin;

import io.npukit.command.http.ProbeAnswer;
import io.npukit.command.http.Route;
import io.npukit.command.http.WebServer;
import io.npukit.dcmi.Dcmi;
import io.npukit.dcmi.SimulatedDriver;
import io.npukit.kubelet.DevicePluginServer;
import io.npukit.metrics.Page;
import io.npukit.node.DriverSource;
import io.npukit.node.DriverStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeLock;
import io.npukit.plugin.control.ControlServer;
import io.npukit.plugin.control.Desk;
import io.npukit.plugin.control.Restart;
import io.npukit.plugin.flags.Settings;
import io.npukit.plugin.http.MetricsRoute;
import io.npukit.plugin.http.Throttle;
import io.npukit.plugin.process.Accounts;
import io.npukit.plugin.process.Parts;
import io.npukit.plugin.process.Service;
import io.npukit.plugin.simulation.FaultFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the parts in order, and stops them in reverse. Thread-safe. */
final class Daemon implements Service {
  private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);

  /** Half of the server's threads, so that slow scrapers leave room for the probes. */
  private static final int SCRAPES_AT_ONCE = WebServer.USUAL_THREADS / 2;

  private static final int RIVAL_POLL_MILLIS = 1000;

  private final Settings settings;
  private final Map<String, String> environment;
  private final Consumer<Restart> restart;
  private final Parts parts = new Parts();
  private volatile @Nullable Running running;
  private volatile @Nullable ControlServer control;
  private volatile String waitingText = "Starting.";
  private boolean metricsListening;
  private boolean vendorProbeListening;
  private boolean closed;

  private record Running(LiveNode node, Mode mode, Metering metering, long sinceNanos) {}

  /** Creates a daemon that calls {@code restart} when an admin's order takes a new process. */
  Daemon(Settings settings, Map<String, String> environment, Consumer<Restart> restart) {
    this.restart = restart;
    this.settings = settings;
    this.environment = environment;
  }

  /** Waits for any other plugin to leave, then serves in the background. */
  @Override
  public void start() throws IOException {
    CompletableFuture<Void> grpcLoaded =
        CompletableFuture.runAsync(
            DevicePluginServer::warmUp, job -> new Thread(job, "npukit-warm-up").start());
    Dcmi.Builder dcmi =
        Accounts.trusting(settings.trustOwner(), settings.hostRoot(), settings.driverRoot());
    // An observer takes no lock, so that it neither waits for a plugin nor keeps one out.
    Optional<NodeLock> lock =
        settings.observeOnly() ? Optional.empty() : Optional.of(ownNode(grpcLoaded));
    synchronized (this) {
      lock.ifPresent(this::own);
      if (closed) {
        close();
        return;
      }
      DriverSource driver = settings.simulate().map(this::simulate).orElse(dcmi::open);
      LiveNode node = own(LiveNode.start(Wiring.node(settings, environment), driver));
      boolean paused = node.snapshot().driver().condition() == DriverStatus.Condition.PAUSED;
      // While the driver loads. A damaged store must stop us before the kubelet has met us.
      Optional<ApiAccess> api =
          paused && !settings.dra() ? Optional.empty() : ApiAccess.prepare(settings, environment);
      grpcLoaded.join();
      Mode mode = own(paused ? Paused.start(settings, node, api) : Mode.start(settings, node, api));
      api.ifPresent(this::own);
      Metering metering = own(new Metering(node, settings, api));
      running = new Running(node, mode, metering, System.nanoTime());
      listen();
      if (settings.metricsAddress().isPresent()) {
        metering.startAfter(() -> readiness().ok());
      }
      if (!settings.observeOnly()) {
        takeOrders(node, paused);
      }
    }
  }

  @Override
  public void hangUp() {
    Running now = running;
    if (now != null) {
      now.mode().registerAgain();
    }
  }

  @Override
  public void awaitAnswers() throws InterruptedException {
    ControlServer now = control;
    if (now != null) {
      now.awaitAnswers();
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    parts.close();
  }

  private void takeOrders(LiveNode node, boolean paused) {
    Desk desk =
        new Desk(
            node,
            new Desk.Start(settings.hostRoot(), paused, Restart.isInPod(environment)),
            () -> Optional.of(readiness()).filter(it -> !it.ok()).map(ProbeAnswer::text),
            restart);
    try {
      control = own(ControlServer.start(settings.stateDir(), desk::answer));
    } catch (IOException e) {
      LOG.warn("The npukit command cannot reach this plugin. {}", e.getMessage());
    }
  }

  /** Beside another plugin we must not publish, reset a chip or touch a vNPU either. */
  private NodeLock ownNode(CompletableFuture<Void> grpcLoaded) throws IOException {
    String locked =
        "Another instance holds the lock in " + settings.stateDir() + "; waiting until it exits.";
    NodeLock lock = NodeLock.acquire(settings.stateDir(), () -> beginWaiting(locked));
    Path root = settings.hostRoot();
    try {
      awaitEnd(() -> Rivals.findDraDriver(root));
      if (Rivals.findPlugin(root).isPresent()) {
        grpcLoaded.join();
        Parts beside = new Parts();
        synchronized (this) {
          DraRemains.besideRival(settings, environment, own(beside));
        }
        awaitEnd(() -> Rivals.findPlugin(root));
        synchronized (this) {
          beside.close();
        }
      }
    } catch (IOException e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  private void awaitEnd(Supplier<Optional<Path>> rivals) throws InterruptedIOException {
    Optional<Path> named = Optional.empty();
    for (Optional<Path> rival = rivals.get(); rival.isPresent(); rival = rivals.get()) {
      if (!rival.equals(named)) {
        named = rival;
        beginWaiting(Rivals.describe(rival.get()));
      }
      try {
        Thread.sleep(RIVAL_POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for another plugin to end.");
      }
    }
  }

  private synchronized void beginWaiting(String reason) {
    waitingText = reason;
    LOG.info("{}", reason);
    try {
      listen();
    } catch (IOException e) {
      LOG.info("The probes wait too: the other instance may have their port.");
    }
  }

  private DriverSource simulate(String machine) {
    SimulatedDriver driver = SimulatedDriver.of(machine);
    Path faults = settings.stateDir().resolve("simulated-faults");
    LOG.warn(
        "Simulating the machine {}: no real chip is read. To break one, write \"0 80E18402\" to {}.",
        machine,
        faults);
    own(FaultFile.follow(faults, driver));
    return () -> driver;
  }

  private void listen() throws IOException {
    if (!metricsListening && settings.metricsAddress().isPresent()) {
      listen(
          settings.metricsAddress().get(),
          "-metricsAddress",
          Map.of(
              "/healthz",
              Route.probe(Daemon::liveness),
              "/readyz",
              Route.probe(this::readiness),
              "/metrics",
              new Throttle(SCRAPES_AT_ONCE).around(new MetricsRoute(this::scrape))));
      metricsListening = true;
    }
    if (!vendorProbeListening && settings.healthzPort().isPresent()) {
      listen(
          InetSocketAddress.createUnresolved("0.0.0.0", settings.healthzPort().getAsInt()),
          "-healthz-address",
          Map.of("/", Route.probe(Daemon::liveness)));
      vendorProbeListening = true;
    }
  }

  private void listen(InetSocketAddress address, String flag, Map<String, Route> routes)
      throws IOException {
    WebServer server = own(WebServer.start(address, flag, WebServer.USUAL_THREADS, routes));
    LOG.info("Probes of {} are served on port {}.", flag, server.port());
  }

  /** A broken driver or an absent kubelet does not fail this: a restart would not mend them. */
  private static ProbeAnswer liveness() {
    return ProbeAnswer.passed("ok");
  }

  private Optional<Page> scrape() {
    return Optional.ofNullable(running).flatMap(now -> now.metering().scrape());
  }

  private ProbeAnswer readiness() {
    Running now = running;
    if (now == null) {
      return ProbeAnswer.failed(waitingText);
    }
    boolean awaitingCards =
        System.nanoTime() - now.sinceNanos() < settings.deviceResetTimeout().toNanos();
    return now.mode().readiness(now.node().snapshot(), awaitingCards);
  }

  private <T extends AutoCloseable> T own(T part) {
    return parts.own(part);
  }
}
