package io.npukit.bridge.dra;

import io.npukit.bridge.kubelet.BridgeSettings;
import io.npukit.bridge.kubelet.CdiFile;
import io.npukit.bridge.kubelet.ClaimReader;
import io.npukit.bridge.kubelet.KubeletObserver;
import io.npukit.kube.KubeClient;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.LiveNode;
import io.npukit.node.NodeSettings;
import io.npukit.node.NodeSnapshot;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Serves a node's chips as the DRA driver {@code npu.huawei.com}. It registers with the kubelet and
 * publishes ResourceSlices, and neither waits for the other. Thread-safe.
 */
public final class DraBridge implements AutoCloseable {
  private static final String HIDDEN =
      "No chip is offered while the pod %s runs: it asks for chips through the device plugin API, and nothing tells which it has. Delete it, or let it end.";
  private static final Duration FIRST_UPKEEP = Duration.ofMillis(50);
  private static final Duration UPKEEP = Duration.ofSeconds(5);

  private final LiveNode node;
  private final Path hostRoot;
  private final Consumer<String> onUnsuitable;
  private final KubeletObserver records;
  private final CdiFile cdiFile;
  private final ClaimDesk desk;
  private final KubeletSide kubelet;
  private final HardwareReader hardware;
  private final Patience patience = new Patience();
  private final Thread upkeep = new Thread(this::keepUp, "npukit-dra-upkeep");
  private volatile Optional<ApiSide> api = Optional.empty();
  private volatile boolean recordsRead;
  private boolean closed;

  private DraBridge(LiveNode node, BridgeSettings settings, Consumer<String> onUnsuitable) {
    this.node = node;
    this.hostRoot = settings.hostRoot();
    this.onUnsuitable = onUnsuitable;
    this.records = KubeletObserver.start(node, settings);
    this.cdiFile = CdiFile.ofClaims(settings.hostRoot(), node::snapshot);
    this.desk = new ClaimDesk(node, cdiFile, Optional.of(records));
    this.kubelet = new KubeletSide(KubeletPaths.under(settings.hostRoot()), desk);
    this.hardware = new HardwareReader(node, settings.hostRoot());
  }

  /**
   * Starts serving in the background, and returns at once. Until it is {@linkplain #connect
   * connected} it publishes nothing, and prepares no new claim.
   *
   * @param settings tell where the kubelet is, and the names by which older pods hold chips
   * @param onUnsuitable told, on the bridge's thread, if the cluster has no DRA
   * @throws IllegalArgumentException unless the node has {@link NodeSettings.Option#DRA}
   */
  public static DraBridge start(
      LiveNode node, BridgeSettings settings, Consumer<String> onUnsuitable) {
    if (!node.settings().has(NodeSettings.Option.DRA)) {
      throw new IllegalArgumentException("A DRA driver needs a node with the option DRA");
    }
    DraBridge bridge = new DraBridge(node, settings, onUnsuitable);
    node.watch("dra", bridge::show);
    bridge.upkeep.setDaemon(true);
    bridge.upkeep.start();
    return bridge;
  }

  /** Begins to use the API server. Call it once; the client stays the caller's to close. */
  public synchronized void connect(KubeClient client, String nodeName) {
    if (!closed) {
      ApiServer server = new ApiServer(client, nodeName);
      desk.connect(server, nodeName);
      ApiSide side = new ApiSide(node, server, this::offers, onUnsuitable);
      api = Optional.of(side);
      side.start();
      show();
    }
  }

  /** Returns why claims cannot be allocated or prepared now, with the remedy. Never blocks. */
  public Optional<String> problem() {
    return cdiFile
        .problem()
        .or(kubelet::problem)
        .or(() -> node.snapshot().occupancy().hider().map(HIDDEN::formatted))
        .or(
            () ->
                api.map(side -> side.slices().problem())
                    .orElse(Optional.of(SliceKeeper.NOT_PUBLISHED)));
  }

  /** Returns whether the kubelet has registered the driver. Never blocks. */
  public boolean isRegistered() {
    return kubelet.problem().isEmpty();
  }

  /** Has the kubelet register the driver anew, if it has begun to serve. */
  public void registerAgain() {
    kubelet.registerAgain();
  }

  /** Stops serving. The slices and the CDI spec stay, for the next process. */
  @Override
  public synchronized void close() {
    closed = true;
    upkeep.interrupt();
    api.ifPresent(ApiSide::close);
    kubelet.close();
    records.close();
  }

  private void keepUp() {
    try {
      boolean claimsRead = false;
      while (true) {
        NodeSnapshot now = node.snapshot();
        if (!claimsRead && !now.surveyed() && !patience.awaitsDriver(now)) {
          // The usual reader waits for the driver, and the ledger may have been lost.
          claimsRead = ClaimReader.readOnce(node, hostRoot);
        }
        show();
        if (hardware.read()) {
          show();
        }
        Thread.sleep(
            (hardware.known().isEmpty() && patience.lasts() ? FIRST_UPKEEP : UPKEEP).toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void show() {
    if (closed) {
      return;
    }
    boolean surveyed = node.snapshot().surveyed();
    if (surveyed) {
      records.begin();
      recordsRead = true;
    }
    api.ifPresent(ApiSide::wake);
    // After a reboot the kubelet starts the containers of old claims, so their spec must precede
    // us.
    boolean ready = surveyed && cdiFile.update().isEmpty();
    kubelet.report(HealthViews.of(node.snapshot(), api.map(ApiSide::pool)));
    // Whatever is broken, pods must be able to end.
    if (ready
        || (!node.claims().all().isEmpty()
            && (surveyed || !patience.awaitsDriver(node.snapshot())))) {
      kubelet.open();
    }
  }

  /** A restart writes nothing if it waits until it knows as much as the last process did. */
  private Optional<List<Offer>> offers() {
    boolean read = recordsRead;
    NodeSnapshot now = node.snapshot();
    if (kubelet.hasRival()) {
      return Optional.empty();
    }
    if (!read) {
      return now.surveyed() || patience.awaitsDriver(now)
          ? Optional.empty()
          : Optional.of(List.of());
    }
    if (patience.lasts() && !isComplete(now)) {
      return Optional.empty();
    }
    return Optional.of(
        cdiFile.problem().isPresent()
            ? List.of()
            : new Offers(now, hardware.known().orElse(Hardware.UNKNOWN)).all());
  }

  private boolean isComplete(NodeSnapshot now) {
    boolean podsKnown =
        now.occupancy().pods().isPresent()
            || !node.settings().has(NodeSettings.Option.FOLLOWS_PODS);
    return podsKnown
        && hardware.known().isPresent()
        && now.listed().stream().allMatch(chip -> chip.capacity().isPresent() || !chip.answering());
  }
}
