package io.npukit.bridge.kubelet;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.npukit.kubelet.Device;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.Arbiter;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Token;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves a node's chips to the kubelet, as one device plugin for each resource. It registers once
 * every chip has been polled, so the first lists are already true. Thread-safe.
 */
public final class KubeletBridge implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(KubeletBridge.class);
  private static final int UPKEEP_SECONDS = 5;
  private static final int WAITS_FOR_START = 20;
  private static final int WAITS_FOR_PODS = 200;
  private static final int WAITS_FOR_VNPUS = 200;
  private static final int WAIT_MILLIS = 50;

  private final LiveNode node;
  private final Arbiter arbiter;
  private final BridgeSettings settings;
  private final KubeletPaths paths;
  private final CdiFile cdiFile;
  private final Servers servers;
  private final Consumer<String> onUnsuitable;
  private final Thread upkeep = new Thread(this::keepUp, "npukit-kubelet-upkeep");

  private volatile @Nullable Serving serving;
  private volatile Optional<String> unsuitable = Optional.empty();
  private volatile boolean closed;
  private List<String> omissions = List.of();

  private record Serving(Offers offers, Desk desk, HolderReader holders) {}

  private KubeletBridge(
      LiveNode node, Arbiter arbiter, BridgeSettings settings, Consumer<String> onUnsuitable) {
    this.node = node;
    this.arbiter = arbiter;
    this.settings = settings;
    this.paths = KubeletPaths.under(settings.hostRoot());
    this.cdiFile = CdiFile.ofGrants(settings.hostRoot(), node::snapshot);
    this.servers = new Servers(paths);
    this.onUnsuitable = onUnsuitable;
  }

  /** Starts serving in the background, and returns at once. */
  public static KubeletBridge start(LiveNode node, Arbiter arbiter, BridgeSettings settings) {
    return start(
        node, arbiter, settings, reason -> LOG.error("Cannot serve the kubelet. {}", reason));
  }

  /**
   * Starts serving in the background, and returns at once.
   *
   * @param onUnsuitable told once, on the bridge's thread, if the hardware turns out not to allow
   *     these settings. Nothing has been registered then, and nothing will be
   */
  public static KubeletBridge start(
      LiveNode node, Arbiter arbiter, BridgeSettings settings, Consumer<String> onUnsuitable) {
    KubeletBridge bridge = new KubeletBridge(node, arbiter, settings, onUnsuitable);
    node.watch("kubelet-list", bridge::show);
    bridge.upkeep.setDaemon(true);
    bridge.upkeep.start();
    return bridge;
  }

  /** Returns why the kubelet cannot hand out the chips now, with the remedy. Never blocks. */
  public Optional<String> problem() {
    if (serving == null) {
      return unsuitable
          .or(cdiFile::problem)
          .or(() -> Optional.of("Not registered with the kubelet yet."));
    }
    return servers.problem().or(cdiFile::problem);
  }

  /** Opens new sockets and registers again, if it has begun to serve. */
  public void registerAgain() {
    servers.registerAgain();
  }

  /** Stops serving and removes the sockets. The CDI spec stays, for containers that restart. */
  @Override
  public void close() {
    // Before the lock, so that a start that waits gives up.
    closed = true;
    upkeep.interrupt();
    synchronized (this) {
      servers.close();
      Serving now = serving;
      if (now != null) {
        now.holders().close();
      }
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
    if (closed || unsuitable.isPresent()) {
      return;
    }
    if (now != null) {
      publish(now);
      cdiFile.update();
    } else if (node.snapshot().surveyed()) {
      unsuitable = Suitability.objection(node.snapshot(), node.settings(), settings);
      unsuitable.ifPresent(onUnsuitable);
      // After a reboot the kubelet replays old answers, so their spec must precede us.
      if (unsuitable.isEmpty() && cdiFile.update().isEmpty()) {
        serve();
      }
    }
  }

  private void serve() {
    NodeSnapshot first = node.snapshot();
    Offers offers = new Offers(first.product().orElseThrow(), node.settings(), settings);
    HolderReader holders =
        new HolderReader(node, offers.catalogue(), paths, servers::resendOne, true);
    holders.readCheckpoint();
    if (first.listed().stream().anyMatch(chip -> chip.availability() != Availability.AVAILABLE)) {
      // Only then can the holders change the first list; otherwise it does not wait for them.
      if (holders.readPodResources().isEmpty()) {
        // On a busy node, loading gRPC's classes alone can use up the first call's deadline.
        holders.readPodResources();
      }
      // With neither ledger nor checkpoint, only the pods' annotations tell what a token stands
      // for.
      waitWhile(now -> arbiter.followsPods() && now.occupancy().unexplained(), WAITS_FOR_PODS);
    }
    if (node.settings().has(NodeSettings.Option.DYNAMIC_VNPUS)) {
      // Once we register, the kubelet starts the containers that had vNPUs before a reboot.
      waitWhile(NodeSnapshot::awaitsRestoring, WAITS_FOR_VNPUS);
    }
    if (closed) {
      holders.close();
      return;
    }
    Serving started =
        new Serving(offers, new Desk(node, arbiter, offers, cdiFile, holders), holders);
    publish(started);
    serving = started;
    holders.start();
    Thread rehearsal = new Thread(() -> rehearse(started), "npukit-rehearsal");
    rehearsal.setDaemon(true);
    rehearsal.start();
  }

  /** Loads what the first pod will need, as soon as that does not delay the registration. */
  private void rehearse(Serving with) {
    waitWhile(now -> problem().isPresent(), WAITS_FOR_START);
    try {
      with.desk().rehearse();
    } catch (RuntimeException e) {
      LOG.warn("The rehearsal of an allocation failed; the first real one will be slower.", e);
    }
    with.holders().lookSoon();
  }

  private void waitWhile(Predicate<NodeSnapshot> pending, int mostWaits) {
    try {
      for (int waits = 0; waits < mostWaits && !closed && pending.test(node.snapshot()); waits++) {
        Thread.sleep(WAIT_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void publish(Serving with) {
    NodeSnapshot now = node.snapshot();
    Map<DeviceNames, List<Device>> lists = new LinkedHashMap<>();
    Map<DeviceNames, Map<Token, ChipStatus>> offered = with.offers().of(now);
    with.holders().noteLeftovers(Offers.hasLeftovers(now, offered));
    offered.forEach(
        (names, tokens) ->
            lists.put(names, KubeletViews.devices(names, tokens, settings.numaHints())));
    servers.show(lists, with.desk()::pluginFor);
    List<String> told = omissions;
    omissions = with.offers().omissions(now);
    omissions.stream().filter(text -> !told.contains(text)).forEach(text -> LOG.warn("{}", text));
  }
}
