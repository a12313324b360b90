package io.npukit.bridge.kubelet;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.npukit.kubelet.Device;
import io.npukit.kubelet.DevicePluginServer;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.RegistrationStatus;
import io.npukit.node.Arbiter;
import io.npukit.node.Availability;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSnapshot;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a node's chips to the kubelet as a device plugin. It registers once every chip has been
 * polled, so the first list is already true. Thread-safe.
 */
public final class KubeletBridge implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KubeletBridge.class);
  private static final int UPKEEP_SECONDS = 5;
  private static final int WAITS_FOR_PODS = 100;
  private static final int WAIT_MILLIS = 50;

  private final LiveNode node;
  private final Arbiter arbiter;
  private final BridgeSettings settings;
  private final KubeletPaths paths;
  private final CdiFile cdiFile;
  private final Thread upkeep = new Thread(this::keepUp, "npukit-kubelet-upkeep");

  private volatile @Nullable Serving serving;
  private volatile Optional<String> startProblem = Optional.empty();
  private boolean closed;

  private record Serving(DeviceNames names, DevicePluginServer server, HolderReader holders) {}

  private KubeletBridge(LiveNode node, Arbiter arbiter, BridgeSettings settings) {
    this.node = node;
    this.arbiter = arbiter;
    this.settings = settings;
    this.paths = KubeletPaths.under(settings.hostRoot());
    this.cdiFile = new CdiFile(settings.hostRoot(), node::snapshot);
  }

  /** Starts serving in the background, and returns at once. */
  public static KubeletBridge start(LiveNode node, Arbiter arbiter, BridgeSettings settings) {
    KubeletBridge bridge = new KubeletBridge(node, arbiter, settings);
    node.watch("kubelet-list", bridge::show);
    bridge.upkeep.setDaemon(true);
    bridge.upkeep.start();
    return bridge;
  }

  /** Returns why the kubelet cannot hand out the chips now, with the remedy. Never blocks. */
  public Optional<String> problem() {
    Serving now = serving;
    if (now == null) {
      return cdiFile
          .problem()
          .or(() -> startProblem)
          .or(() -> Optional.of("Not registered with the kubelet yet."));
    }
    RegistrationStatus status = now.server().status();
    return status.state() == RegistrationStatus.State.REGISTERED
        ? cdiFile.problem()
        : Optional.of(status.detail());
  }

  /** Opens a new socket and registers again, if it has begun to serve. */
  public void registerAgain() {
    Serving now = serving;
    if (now != null) {
      now.server().registerAgain();
    }
  }

  /** Stops serving and removes the socket. The CDI spec stays, for containers that restart. */
  @Override
  public synchronized void close() {
    closed = true;
    upkeep.interrupt();
    Serving now = serving;
    if (now != null) {
      now.server().close();
      now.holders().close();
    }
  }

  private void keepUp() {
    try {
      for (SECONDS.sleep(1); ; SECONDS.sleep(UPKEEP_SECONDS)) {
        show();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void show() {
    Serving now = serving;
    if (closed) {
      return;
    }
    if (now != null) {
      now.server().publish(devices(now.names()));
      cdiFile.update();
    } else if (node.snapshot().surveyed() && cdiFile.update().isEmpty()) {
      // After a reboot the kubelet replays old answers, so their spec must precede us.
      serve();
    }
  }

  private void serve() {
    NodeSnapshot first = node.snapshot();
    DeviceNames names = new DeviceNames(first.product().orElseThrow().deviceType());
    HolderReader holders = new HolderReader(node, names, paths);
    holders.readCheckpoint();
    if (first.listed().stream().anyMatch(chip -> chip.availability() != Availability.AVAILABLE)) {
      // Only then can the holders change the first list; otherwise it does not wait for them.
      holders.readPodResources();
      awaitPods();
    }
    try {
      DevicePluginServer server =
          DevicePluginServer.builder(
                  names.resource(),
                  names.socket(),
                  new ChipPlugin(node, arbiter, names, cdiFile, holders))
              .paths(paths)
              .start(devices(names));
      serving = new Serving(names, server, holders);
      holders.start();
    } catch (IllegalArgumentException e) {
      holders.close();
      if (startProblem.isEmpty()) {
        LOG.error("Cannot serve the kubelet: {}", e.getMessage());
      }
      startProblem = Optional.of(String.valueOf(e.getMessage()));
    }
  }

  /**
   * With neither ledger nor checkpoint, only the pods' annotations tell what a token stands for.
   */
  private void awaitPods() {
    try {
      for (int waits = 0;
          waits < WAITS_FOR_PODS
              && arbiter.followsPods()
              && node.snapshot().occupancy().unexplained();
          waits++) {
        Thread.sleep(WAIT_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private List<Device> devices(DeviceNames names) {
    return KubeletViews.devices(node.snapshot(), names, settings.numaHints());
  }
}
