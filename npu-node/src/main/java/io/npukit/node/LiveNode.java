package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ledger.Grant;
import io.npukit.node.ledger.Holding;
import io.npukit.node.ledger.Ledger;
import io.npukit.node.ledger.ListedPod;
import io.npukit.node.ledger.PodFacts;
import io.npukit.node.ledger.Token;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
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
 * <p>Thread-safe. No method waits for the driver, which only this object's own threads enter. If
 * one of them ends with an exception the snapshot freezes, so a daemon should exit on that.
 */
public final class LiveNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LiveNode.class);

  private final NodeStore store;
  private final Optional<StateFolder> folder;
  private final NodeSnapshot initial;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  private LiveNode(NodeStore store, Optional<StateFolder> folder) {
    this.store = store;
    this.folder = folder;
    this.initial = store.snapshot();
  }

  /** Starts following the node and returns at once. A driver that fails is tried for ever. */
  public static LiveNode start(NodeSettings settings, DriverSource driver) {
    Optional<StateFolder> folder = settings.stateDir().map(StateFolder::new);
    NodeState stored =
        NodeState.initial(
            settings,
            folder.map(StateFolder::loadLedger).orElse(Ledger.EMPTY),
            folder.map(StateFolder::loadHolds).orElse(Holds.NONE));
    LiveNode node =
        new LiveNode(new NodeStore(stored, FaultTable.builtIn(), steadyClock()), folder);
    folder.ifPresent(files -> node.run("state", () -> files.keepSaved(node.store)));
    node.run("driver", new DriverMonitor(driver, node.store, settings));
    node.watchChanges(
        "changes",
        (before, after) ->
            ChangeLog.between(before, after)
                .forEach(line -> LOG.atLevel(line.level()).log("{}", line.text())));
    return node;
  }

  /** Returns the node as it is now. */
  public NodeSnapshot snapshot() {
    return store.snapshot();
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

  /** Returns the chips that the admin keeps out of use, with any that the driver does not list. */
  public Set<PhysicalId> separated() {
    return store.state().holds().separated();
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

  /** Records all entries of the kubelet's checkpoint. Skip this when it cannot be read. */
  public void recordCheckpoint(List<Holding> entries) {
    store.apply(new Input.Checkpointed(entries));
  }

  /** Records all of the kubelet's pod resources. Skip this when they cannot be read. */
  public void recordListing(List<ListedPod> pods) {
    store.apply(new Input.Listed(pods));
  }

  /** Records all of the node's pods that ask for chips. The grants of any others end. */
  public void recordPods(List<PodFacts> pods) {
    store.apply(new Input.PodsSeen(pods));
  }

  /** Records all the chips that the admin keeps out of use. */
  public void recordSeparated(Set<PhysicalId> chips) {
    store.apply(new Input.Separated(chips));
  }

  /**
   * Records the lists that tell the admin of {@link Hold#RECOVERED} and {@link
   * Hold#LINK_RECOVERED}. A chip that has left its list since the last call is released.
   */
  public void recordRecoveries(Set<PhysicalId> chips, Set<PhysicalId> links) {
    store.apply(new Input.RecoveriesShown(chips, links));
  }

  /**
   * Records that the kubelet offers these tokens to a new pod. No pod holds them, then, and chips
   * that were listed healthy only for their job's sake are withdrawn.
   *
   * @return the node afterwards
   */
  public NodeSnapshot recordOffered(Set<Token> tokens) {
    return store.apply(new Input.Offered(Set.copyOf(tokens)));
  }

  /**
   * Records, in one step with the check of their health, that a container gets these chips. A grant
   * that names its pod or has an alias is on disk when this returns, if there is a state folder.
   *
   * @throws RefusalException if a chip that is new to the pod is unfit for new work, or if an alias
   *     cannot be saved
   */
  public void grant(Grant grant) throws RefusalException {
    NodeSnapshot after = store.apply(new Input.Claimed(grant));
    Set<PhysicalId> own =
        grant
            .owner()
            .map(owner -> after.occupancy().ledger().of(owner.podUid()).chips())
            .orElse(Set.of());
    for (PhysicalId chip : grant.chips()) {
      Optional<String> unfit = after.whyUnfit(chip);
      if (unfit.isPresent() && !own.contains(chip)) {
        throw new RefusalException(unfit.get() + ".");
      }
    }
    if (folder.isPresent() && (grant.pod().isPresent() || grant.isAliased())) {
      save(folder.get(), grant);
    }
  }

  private void save(StateFolder files, Grant grant) throws RefusalException {
    try {
      files.saveLedger(store::state);
    } catch (IOException e) {
      // Without an alias, the kubelet's own records tell as much as ours would.
      if (grant.isAliased()) {
        store.apply(new Input.Revoked(grant));
        throw new RefusalException(
            "The kubelet's IDs differ from the pod's chips, and that cannot be recorded. "
                + e.getMessage());
      }
    }
  }

  /** Stops following the node. It does not wait for a driver call that hangs. */
  @Override
  public void close() {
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
