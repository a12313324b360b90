package io.npukit.node;

import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.Owner;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Tenant;
import io.npukit.node.ledger.Token;
import io.npukit.node.policy.FaultPolicy;
import io.npukit.node.policy.PolicyKeeper;
import io.npukit.node.vnpu.Slice;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a node's chips through the driver, and holds the one record of them.
 *
 * <p>Thread-safe. Only a grant of cores waits for the driver, and with a deadline. If one of this
 * object's threads ends with an exception the snapshot freezes, so a daemon should exit on that.
 */
public final class LiveNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LiveNode.class);

  private final NodeStore store;
  private final NodeSnapshot initial;
  private final PolicyKeeper policy;
  private final NodeAdmin admin;
  private final Grantor grantor;
  private final NodeClaims claims;
  private final DriverMonitor monitor;
  private final Object granting = new Object();
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  private LiveNode(NodeSettings settings, DriverSource driver) {
    Optional<StateFolder> folder = settings.stateDir().map(StateFolder::new);
    Stored stored = folder.map(StateFolder::load).orElse(Stored.NOTHING);
    InstantSource clock = steadyClock();
    FaultPolicy builtIn = FaultPolicy.builtIn();
    Instant now = clock.instant();
    NodeStore writer = new NodeStore(NodeState.initial(settings, builtIn, stored, now), clock);
    Saver saver =
        () -> {
          if (folder.isPresent()) {
            folder.get().save(writer);
          }
        };
    this.monitor = new DriverMonitor(driver, writer, saver);
    this.store = writer;
    this.initial = NodeState.initial(settings, builtIn, Stored.NOTHING, now).snapshot(now);
    this.policy =
        PolicyKeeper.start(
            settings.hostRoot(),
            settings.stateDir(),
            next -> writer.apply(new Input.PolicyChanged(next)));
    this.admin = new NodeAdmin(writer, saver, policy);
    this.grantor = new Grantor(writer, saver, monitor::vnpus);
    this.claims = new NodeClaims(writer, grantor);
    folder.ifPresent(files -> run("state", () -> files.keepSaved(writer)));
    if (!stored.holds().paused() && !settings.has(NodeSettings.Option.WITHOUT_DRIVER)) {
      run("driver", monitor);
    }
  }

  /** Starts following the node and returns at once. A driver that fails is tried for ever. */
  public static LiveNode start(NodeSettings settings, DriverSource driver) {
    LiveNode node = new LiveNode(settings, driver);
    node.watchChanges(
        "changes",
        (before, after) ->
            ChangeLog.between(before, after)
                .forEach(line -> LOG.atLevel(line.level()).log("{}", line.text())));
    return node;
  }

  /** Returns how the node is followed. */
  public NodeSettings settings() {
    return store.state().settings();
  }

  /** Returns where an admin's orders go. */
  public NodeAdmin admin() {
    return admin;
  }

  /** Returns the record of ResourceClaims. */
  public NodeClaims claims() {
    return claims;
  }

  /** Returns the counts of what this process has done. */
  public Tally tally() {
    return store.tally();
  }

  /** Returns the way to the driver's readings. */
  public NodeTelemetry telemetry() {
    return monitor.telemetry();
  }

  /** Returns the containers that are known by name, each with every chip that it has. */
  public Set<Tenant> tenants() {
    NodeSnapshot now = store.snapshot();
    boolean scheduled = settings().has(NodeSettings.Option.FOLLOWS_PODS);
    Set<Tenant> tenants = new HashSet<>(claims.tenants());
    tenants.addAll(new Tenants(now.occupancy(), now.slices(), scheduled).of(listedPods()));
    return Set.copyOf(tenants);
  }

  /** Returns the node as it is now. */
  public NodeSnapshot snapshot() {
    return store.snapshot();
  }

  /**
   * Returns the pods that the kubelet last listed with tokens. Without an API server the ledger has
   * no names, and these are the only ones.
   */
  public List<ListedPod> listedPods() {
    return store.state().tenancy().listing();
  }

  /**
   * Returns the node without a {@linkplain #grant grant} that may yet be taken back. It may wait
   * for the disk.
   */
  public NodeSnapshot settledSnapshot() {
    synchronized (granting) {
      return store.snapshot();
    }
  }

  /**
   * Waits until the node is {@linkplain NodeSnapshot#surveyed surveyed}, and returns what it is.
   */
  public Product awaitSurvey() throws InterruptedException {
    NodeSnapshot now = store.snapshot();
    while (!now.surveyed()) {
      now = store.awaitChange(now);
    }
    return now.product().orElseThrow();
  }

  /**
   * Runs the action, on a thread of its own, whenever the snapshot has changed since the start or
   * since its last run. Changes during a run are merged into one.
   *
   * @param name names the thread
   */
  public void watch(String name, Runnable action) {
    watchChanges(name, (before, after) -> action.run());
  }

  /** Records all entries of the kubelet's checkpoint; empty if it is there and cannot be read. */
  public void recordCheckpoint(Optional<List<Holding>> entries) {
    store.apply(new Input.Checkpointed(entries));
  }

  /** Returns the containers in the kubelet's checkpoint; empty while that cannot be read. */
  public Optional<Set<Owner>> checkpointed() {
    return store.state().tenancy().checkpointed();
  }

  /** Records all of the kubelet's pod resources; empty if they cannot be read. */
  public void recordListing(Optional<List<ListedPod>> pods) {
    store.apply(new Input.Listed(pods));
  }

  /** Records all of the node's pods that ask for chips. The grants of any others end. */
  public void recordPods(List<PodFacts> pods) {
    store.apply(new Input.PodsSeen(pods));
  }

  /**
   * Records that the kubelet offers these tokens to a new pod. No pod holds them, then, and chips
   * that were listed healthy only for their job's sake are withdrawn. A reset that has not begun is
   * cancelled.
   *
   * @return the node afterwards
   */
  public NodeSnapshot recordOffered(Set<Token> tokens) {
    return store.apply(new Input.Offered(Set.copyOf(tokens)));
  }

  /**
   * Records, in one step with the check of their health, that a container gets these chips, or
   * these shares or static vNPUs of them. It cancels a reset that has not begun. A grant that names
   * its pod or has an alias is on disk when this returns. A grant of cores is for whole chips, and
   * waits up to 15 seconds for the vNPUs of ended pods to go.
   *
   * @throws RefusalException if a chip that is new to the pod is unfit for it, or if an alias
   *     cannot be saved
   */
  public void grant(Grant grant) throws RefusalException {
    synchronized (granting) {
      grantor.grant(grant);
    }
  }

  /**
   * Does as {@link #grant} for the cores of one chip, and makes a vNPU of them unless the pod has
   * it already. The grant must name its container and its pod.
   *
   * @throws RefusalException also if the vNPU cannot be recorded or made
   */
  public Slice grantSlice(Grant grant, String template) throws RefusalException {
    return grantor.grantSlice(grant, template);
  }

  /**
   * Offers and grants the tokens on a copy of the state, and throws that away. Afterwards the code
   * of a real grant is loaded.
   */
  public void rehearse(Grant grant) throws RefusalException {
    NodeStore copy = new NodeStore(store.state(), store::now);
    copy.apply(new Input.Offered(grant.tokens()));
    Grantor unsaved = new Grantor(copy, () -> {}, Optional::empty);
    unsaved.grant(grant);
    // The second meets the first in the ledger.
    unsaved.grant(grant);
  }

  /** Stops following the node. It does not wait for a driver call that hangs. */
  @Override
  public void close() {
    policy.close();
    threads.forEach(Thread::interrupt);
  }

  private void watchChanges(String name, BiConsumer<NodeSnapshot, NodeSnapshot> watcher) {
    run(
        name,
        () -> {
          try {
            for (NodeSnapshot seen = initial; ; ) {
              NodeSnapshot next = store.awaitChange(seen);
              watcher.accept(seen, next);
              seen = next;
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void run(String name, Runnable body) {
    Thread thread = Daemons.create(name, body);
    thread.start();
    threads.add(thread);
  }

  /** Returns a clock that setting the system's time does not move, as happens at boot. */
  private static InstantSource steadyClock() {
    Instant origin = Instant.now();
    long originNanos = System.nanoTime();
    return () -> origin.plusNanos(System.nanoTime() - originNanos);
  }
}
