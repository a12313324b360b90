package io.npukit.bridge.dra;

import io.npukit.bridge.kubelet.CdiFile;
import io.npukit.kube.KubeClient;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.node.LiveNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What is left of the DRA driver on a node that it no longer serves. It deletes the ResourceSlices,
 * and stays registered while the kubelet has claims, whose pods could not end otherwise.
 * Thread-safe.
 */
public final class DraRetirement implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DraRetirement.class);
  private static final Duration UPKEEP = Duration.ofSeconds(1);

  /** The kubelet deletes the slices of a driver that has been away for half of this. */
  private static final Duration WIPED_AFTER = Duration.ofMinutes(1);

  private final LiveNode node;
  private final Runnable onDone;
  private final CdiFile cdiFile;
  private final ClaimDesk desk;
  private final KubeletSide kubelet;
  private final Thread upkeep = new Thread(this::keepUp, "npukit-dra-retirement");
  private final Patience patience = new Patience();
  private Optional<ApiSide> api = Optional.empty();
  private long claimedAtNanos = System.nanoTime();
  private boolean closed;

  private DraRetirement(LiveNode node, Path hostRoot, Runnable onDone) {
    this.node = node;
    this.onDone = onDone;
    this.cdiFile = CdiFile.ofClaims(hostRoot, node::snapshot);
    this.desk = new ClaimDesk(node, cdiFile, Optional.empty());
    this.kubelet = new KubeletSide(KubeletPaths.under(hostRoot), desk);
  }

  /**
   * Starts in the background, and returns at once.
   *
   * @param onDone told once, on its own thread, when neither claims nor slices are left. It has
   *     closed itself by then
   */
  public static DraRetirement start(LiveNode node, Path hostRoot, Runnable onDone) {
    DraRetirement retirement = new DraRetirement(node, hostRoot, onDone);
    retirement.upkeep.setDaemon(true);
    retirement.upkeep.start();
    return retirement;
  }

  /** Begins to use the API server. Call it once; the client stays the caller's to close. */
  public synchronized void connect(KubeClient client, String nodeName) {
    if (!closed) {
      ApiServer server = new ApiServer(client, nodeName);
      desk.connect(server, nodeName);
      api =
          Optional.of(
              new ApiSide(
                  node,
                  server,
                  () -> kubelet.hasRival() ? Optional.empty() : Optional.of(List.of()),
                  reason -> {}));
      api.get().start();
    }
  }

  /** Has the kubelet register the driver anew, if there are claims. */
  public void registerAgain() {
    kubelet.registerAgain();
  }

  @Override
  public void close() {
    upkeep.interrupt();
    stop();
  }

  private synchronized void stop() {
    closed = true;
    api.ifPresent(ApiSide::close);
    kubelet.close();
  }

  private void keepUp() {
    try {
      while (!isDone()) {
        Thread.sleep(UPKEEP.toMillis());
      }
      stop();
      LOG.info("No ResourceClaim or ResourceSlice is left from the time with -dra.");
      onDone.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized boolean isDone() {
    if (closed) {
      return false;
    }
    if (node.claims().all().isEmpty()) {
      kubelet.leave();
      return api.filter(side -> side.slices().showsNothing()).isPresent()
          || System.nanoTime() - claimedAtNanos > WIPED_AFTER.toNanos();
    }
    claimedAtNanos = System.nanoTime();
    boolean surveyed = node.snapshot().surveyed();
    cdiFile.update();
    kubelet.report(HealthViews.of(node.snapshot(), Optional.empty()));
    api.ifPresent(ApiSide::wake);
    if (surveyed || !patience.awaitsDriver(node.snapshot())) {
      kubelet.open();
    }
    return false;
  }
}
