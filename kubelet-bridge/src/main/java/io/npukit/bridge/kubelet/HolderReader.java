package io.npukit.bridge.kubelet;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import io.npukit.kubelet.KubeletCheckpoint;
import io.npukit.kubelet.KubeletPaths;
import io.npukit.kubelet.PodDevices;
import io.npukit.kubelet.PodResourcesClient;
import io.npukit.node.Arbiter;
import io.npukit.node.LiveNode;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the node what the kubelet has given to pods. A source that cannot be read is reported as
 * such, and its last good answer stands. Thread-safe.
 */
final class HolderReader implements Arbiter.Kubelet, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HolderReader.class);
  private static final String CHECKPOINT = "checkpoint";
  private static final String DRA_CHECKPOINT = "DRA checkpoint";
  private static final String POD_RESOURCES = "pod resources";

  /** The kubelet records an allocation just after our answer. */
  private static final long RECORDING_MILLIS = 100;

  private final LiveNode node;
  private final KubeletRecords records;
  private final KubeletPaths paths;
  private final Runnable resendList;
  private final Optional<ClaimReader> claims;
  private final long startNanos = System.nanoTime();
  private volatile Set<Token> checkpointed = Set.of();
  private volatile boolean leftovers;
  private final PodResourcesClient podResources;
  private final Set<String> failing = ConcurrentHashMap.newKeySet();
  private final Semaphore allocated = new Semaphore(0);
  private final Thread upkeep = new Thread(this::keepUp, "npukit-kubelet-records");

  // Each source is read and recorded under its lock, so that the node never gets an older answer.
  private final Object checkpointLock = new Object();
  private final Object listingLock = new Object();

  /**
   * Takes a way to send the device list again, upon which the kubelet rewrites its checkpoint.
   *
   * @param readsClaims false in a process that would never hear of their end
   */
  HolderReader(
      LiveNode node,
      Catalogue catalogue,
      KubeletPaths paths,
      Runnable resendList,
      boolean readsClaims) {
    this.claims = readsClaims ? Optional.of(new ClaimReader(node, paths)) : Optional.empty();
    this.node = node;
    this.records = new KubeletRecords(catalogue);
    this.resendList = resendList;
    this.paths = paths;
    this.podResources = new PodResourcesClient(paths, Duration.ofSeconds(3));
  }

  /** Starts looking, as often as {@link Pace} says. */
  void start() {
    upkeep.setDaemon(true);
    upkeep.start();
  }

  /** Takes the latest answer of {@link Offers#hasLeftovers}. */
  void noteLeftovers(boolean present) {
    leftovers = present;
  }

  void lookSoon() {
    allocated.release();
  }

  @Override
  public Optional<List<ListedPod>> look() {
    readCheckpoint();
    return readPodResources();
  }

  void readCheckpoint() {
    claims.ifPresent(this::readClaims);
    if (!Files.isRegularFile(paths.checkpoint())) {
      return;
    }
    synchronized (checkpointLock) {
      try {
        List<Holding> holdings = records.holdings(KubeletCheckpoint.read(paths.checkpoint()));
        node.recordCheckpoint(Optional.of(holdings));
        checkpointed = holdings.stream().flatMap(it -> it.tokens().stream()).collect(toSet());
        succeeded(CHECKPOINT);
      } catch (IOException e) {
        node.recordCheckpoint(Optional.empty());
        failed(CHECKPOINT, e);
      }
    }
  }

  private void readClaims(ClaimReader reader) {
    synchronized (checkpointLock) {
      try {
        reader.readCheckpoint();
        succeeded(DRA_CHECKPOINT);
      } catch (IOException e) {
        failed(DRA_CHECKPOINT, e);
      }
    }
  }

  Optional<List<ListedPod>> readPodResources() {
    synchronized (listingLock) {
      try {
        List<PodDevices> listing = podResources.listPods();
        // First, so that a listing never vouches for the idleness of a chip that it shows in a
        // claim.
        claims.ifPresent(reader -> reader.record(listing));
        List<ListedPod> pods = listing.stream().map(records::listed).toList();
        node.recordListing(Optional.of(pods));
        succeeded(POD_RESOURCES);
        return Optional.of(pods);
      } catch (IOException e) {
        node.recordListing(Optional.empty());
        failed(POD_RESOURCES, e);
        return Optional.empty();
      }
    }
  }

  private void keepUp() {
    Pace pace = new Pace();
    Pace.Sight sight = Pace.Sight.NOTHING;
    Duration lookedAt = Duration.ZERO;
    try {
      for (boolean again = true; ; ) {
        boolean called = allocated.tryAcquire(Pace.QUICK.toMillis(), MILLISECONDS);
        if (called) {
          Thread.sleep(RECORDING_MILLIS);
          allocated.drainPermits();
        }
        Duration now = Duration.ofNanos(System.nanoTime() - startNanos);
        pace.note(Pace.Urgency.of(node.snapshot(), leftovers), sight, now);
        if (called || again || now.minus(lookedAt).compareTo(pace.period(now)) >= 0) {
          Optional<Set<Token>> listed = look().map(HolderReader::tokensOf);
          sight = new Pace.Sight(checkpointed, listed);
          lookedAt = now;
          pace.note(Pace.Urgency.of(node.snapshot(), leftovers), sight, now);
          if (pace.takePrompt(now)) {
            resendList.run();
          }
        }
        again = called;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Set<Token> tokensOf(List<ListedPod> pods) {
    return pods.stream()
        .flatMap(pod -> pod.tokens().values().stream())
        .flatMap(Set::stream)
        .collect(toSet());
  }

  private void succeeded(String source) {
    if (failing.remove(source)) {
      LOG.info("The kubelet's {} can be read again.", source);
    }
  }

  private void failed(String source, IOException failure) {
    if (!Thread.currentThread().isInterrupted() && failing.add(source)) {
      LOG.info(
          "Cannot read the kubelet's {}, so the other sources tell which chips are in use: {}",
          source,
          failure.getMessage());
    }
  }

  @Override
  public void close() {
    upkeep.interrupt();
    podResources.close();
  }
}
