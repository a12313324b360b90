package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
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
  private final NodeSnapshot initial;
  private final List<Thread> threads = new CopyOnWriteArrayList<>();

  private LiveNode(NodeStore store) {
    this.store = store;
    this.initial = store.snapshot();
  }

  /** Starts following the node and returns at once. A driver that fails is tried for ever. */
  public static LiveNode start(NodeSettings settings, DriverSource driver) {
    LiveNode node = new LiveNode(new NodeStore(settings, FaultTable.builtIn(), steadyClock()));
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
   * Runs the action, on a thread of its own, whenever the snapshot has changed since the start or
   * since its last run. Changes during a run are merged into one.
   *
   * @param name names the thread
   */
  public void watch(String name, Runnable action) {
    watchChanges(name, (before, after) -> action.run());
  }

  /** Records all the chips that a source shows as held. Skip this when it cannot be read. */
  public void recordHeld(HolderSource source, Set<PhysicalId> chips) {
    store.apply(new Input.Held(source, Set.copyOf(chips)));
  }

  /**
   * Records that the kubelet offers these chips to a new pod. No pod holds them, then, and those
   * that were listed healthy only for their job's sake are withdrawn.
   *
   * @return the node afterwards
   */
  public NodeSnapshot recordOffered(Set<PhysicalId> chips) {
    return store.apply(new Input.Offered(Set.copyOf(chips)));
  }

  /**
   * Records, in one step with the check, that a container gets these chips.
   *
   * @return the node at that moment; the claim holds if it shows every one of the chips as {@link
   *     Availability#AVAILABLE}, and counts as {@link #recordOffered} otherwise
   */
  public NodeSnapshot claim(Set<PhysicalId> chips) {
    return store.apply(new Input.Claimed(Set.copyOf(chips)));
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
