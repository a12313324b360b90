package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** How a node is to be followed. Immutable; start from {@link #defaults()}. */
public final class NodeSettings {
  private final Path hostRoot;
  private final Duration pollPeriod;
  private final Set<PhysicalId> excluded;
  private final Injection injection;
  private final boolean simulated;
  private final Memory memory;

  /** What the node remembers, and for whom. */
  private record Memory(Optional<Path> stateDir, boolean followsPods, boolean holdsRecovered) {}

  private NodeSettings(
      Path hostRoot,
      Duration pollPeriod,
      Set<PhysicalId> excluded,
      Injection injection,
      boolean simulated,
      Memory memory) {
    if (pollPeriod.isNegative() || pollPeriod.isZero()) {
      throw new IllegalArgumentException("The poll period must be positive, got " + pollPeriod);
    }
    this.hostRoot = hostRoot;
    this.pollPeriod = pollPeriod;
    this.excluded = Set.copyOf(excluded);
    this.injection = injection;
    this.simulated = simulated;
    this.memory = memory;
  }

  /** Returns the settings for a real host at {@code /}, polled every 5 s, with device nodes. */
  public static NodeSettings defaults() {
    return new NodeSettings(
        Path.of("/"),
        Duration.ofSeconds(5),
        Set.of(),
        Injection.NODES,
        false,
        new Memory(Optional.empty(), false, false));
  }

  /** Sets the folder under which the host's {@code /dev}, {@code /sys} and {@code /usr} lie. */
  public NodeSettings withHostRoot(Path value) {
    return new NodeSettings(value, pollPeriod, excluded, injection, simulated, memory);
  }

  /** Sets the time between two polls of every chip. */
  public NodeSettings withPollPeriod(Duration value) {
    return new NodeSettings(hostRoot, value, excluded, injection, simulated, memory);
  }

  /** Sets the chips that are neither polled nor offered. */
  public NodeSettings withExcluded(Set<PhysicalId> value) {
    return new NodeSettings(hostRoot, pollPeriod, value, injection, simulated, memory);
  }

  /** Sets how chips get into containers. */
  public NodeSettings withInjection(Injection value) {
    return new NodeSettings(hostRoot, pollPeriod, excluded, value, simulated, memory);
  }

  /** Sets whether the driver is simulated, so that its usual device nodes count as present. */
  public NodeSettings withSimulated(boolean value) {
    return new NodeSettings(hostRoot, pollPeriod, excluded, injection, value, memory);
  }

  /**
   * Sets the folder for the ledger and the holds; its {@link NodeLock} must be held. Default: none.
   */
  public NodeSettings withStateDir(Path value) {
    return with(new Memory(Optional.of(value), followsPods(), holdsRecovered()));
  }

  /** Promises calls of {@link LiveNode#recordPods}, so that stored grants wait for the first. */
  public NodeSettings withFollowsPods(boolean value) {
    return with(new Memory(stateDir(), value, holdsRecovered()));
  }

  /**
   * Sets whether a chip that recovers waits for {@link LiveNode#recordRecoveries} to release it.
   */
  public NodeSettings withHoldsRecovered(boolean value) {
    return with(new Memory(stateDir(), followsPods(), value));
  }

  private NodeSettings with(Memory next) {
    return new NodeSettings(hostRoot, pollPeriod, excluded, injection, simulated, next);
  }

  Optional<Path> stateDir() {
    return memory.stateDir();
  }

  boolean followsPods() {
    return memory.followsPods();
  }

  boolean holdsRecovered() {
    return memory.holdsRecovered();
  }

  Path hostRoot() {
    return hostRoot;
  }

  Duration pollPeriod() {
    return pollPeriod;
  }

  Set<PhysicalId> excluded() {
    return excluded;
  }

  Injection injection() {
    return injection;
  }

  boolean simulated() {
    return simulated;
  }
}
