package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/** How a node is to be followed. Immutable; start from {@link #defaults()}. */
public final class NodeSettings {
  private final Path hostRoot;
  private final Duration pollPeriod;
  private final Set<PhysicalId> excluded;
  private final Injection injection;
  private final boolean simulated;

  private NodeSettings(
      Path hostRoot,
      Duration pollPeriod,
      Set<PhysicalId> excluded,
      Injection injection,
      boolean simulated) {
    if (pollPeriod.isNegative() || pollPeriod.isZero()) {
      throw new IllegalArgumentException("The poll period must be positive, got " + pollPeriod);
    }
    this.hostRoot = hostRoot;
    this.pollPeriod = pollPeriod;
    this.excluded = Set.copyOf(excluded);
    this.injection = injection;
    this.simulated = simulated;
  }

  /** Returns the settings for a real host at {@code /}, polled every 5 s, with device nodes. */
  public static NodeSettings defaults() {
    return new NodeSettings(Path.of("/"), Duration.ofSeconds(5), Set.of(), Injection.NODES, false);
  }

  /** Sets the folder under which the host's {@code /dev}, {@code /sys} and {@code /usr} lie. */
  public NodeSettings withHostRoot(Path value) {
    return new NodeSettings(value, pollPeriod, excluded, injection, simulated);
  }

  /** Sets the time between two polls of every chip. */
  public NodeSettings withPollPeriod(Duration value) {
    return new NodeSettings(hostRoot, value, excluded, injection, simulated);
  }

  /** Sets the chips that are neither polled nor offered. */
  public NodeSettings withExcluded(Set<PhysicalId> value) {
    return new NodeSettings(hostRoot, pollPeriod, value, injection, simulated);
  }

  /** Sets how chips get into containers. */
  public NodeSettings withInjection(Injection value) {
    return new NodeSettings(hostRoot, pollPeriod, excluded, value, simulated);
  }

  /** Sets whether the driver is simulated, so that its usual device nodes count as present. */
  public NodeSettings withSimulated(boolean value) {
    return new NodeSettings(hostRoot, pollPeriod, excluded, injection, value);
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
