package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** How a node is to be followed. Immutable; start from {@link #defaults()}. */
public final class NodeSettings {
  /** What can be switched on. All are off by default. */
  public enum Option {
    /** The driver is simulated, so its usual device nodes count as present. */
    SIMULATED,
    /** {@link LiveNode#recordPods} will be called, so stored grants and resets wait for that. */
    FOLLOWS_PODS,
    /** A chip that recovers waits for {@link NodeAdmin#recordRecoveries} to release it. */
    HOLDS_RECOVERED,
    /** Idle groups are reset for faults that a reset cures. */
    HOT_RESET,
    /** The kubelet counts cores, and vNPUs are made for pods and destroyed after them. */
    DYNAMIC_VNPUS,
    /** ResourceClaims get the chips. Without this, a chip that one still holds is not listed. */
    DRA,
    /** The driver is never opened, so only the stored state can be read and changed. */
    WITHOUT_DRIVER,
    /** Containers also get the device nodes of a FusionDirector edge station. */
    EDGE
  }

  private final Path hostRoot;
  private final Path driverRoot;
  private final Duration pollPeriod;
  private final Set<PhysicalId> excluded;
  private final Injection injection;
  private final Optional<Path> stateDir;
  private final Set<Option> options;

  private NodeSettings(
      Path hostRoot,
      Path driverRoot,
      Duration pollPeriod,
      Set<PhysicalId> excluded,
      Injection injection,
      Optional<Path> stateDir,
      Set<Option> options) {
    if (pollPeriod.isNegative() || pollPeriod.isZero()) {
      throw new IllegalArgumentException("The poll period must be positive, got " + pollPeriod);
    }
    this.hostRoot = hostRoot;
    this.driverRoot = driverRoot;
    this.pollPeriod = pollPeriod;
    this.excluded = Set.copyOf(excluded);
    this.injection = injection;
    this.stateDir = stateDir;
    this.options = Set.copyOf(options);
  }

  /** Returns the settings for a real host at {@code /}, polled every 5 s, with device nodes. */
  public static NodeSettings defaults() {
    return new NodeSettings(
        Path.of("/"),
        Path.of(DriverFile.USUAL_ROOT),
        Duration.ofSeconds(5),
        Set.of(),
        Injection.NODES,
        Optional.empty(),
        Set.of());
  }

  /** Sets the folder under which the host's {@code /dev}, {@code /sys} and {@code /usr} lie. */
  public NodeSettings withHostRoot(Path value) {
    return new NodeSettings(value, driverRoot, pollPeriod, excluded, injection, stateDir, options);
  }

  /** Sets the host's path of the driver's tree. Containers see it in the usual place anyway. */
  public NodeSettings withDriverRoot(Path value) {
    if (!value.isAbsolute()) {
      throw new IllegalArgumentException("The driver's root must be absolute, got " + value);
    }
    return new NodeSettings(hostRoot, value, pollPeriod, excluded, injection, stateDir, options);
  }

  /** Sets the time between two polls of every chip. */
  public NodeSettings withPollPeriod(Duration value) {
    return new NodeSettings(hostRoot, driverRoot, value, excluded, injection, stateDir, options);
  }

  /** Sets the chips that are neither polled nor offered. */
  public NodeSettings withExcluded(Set<PhysicalId> value) {
    return new NodeSettings(hostRoot, driverRoot, pollPeriod, value, injection, stateDir, options);
  }

  /** Sets how chips get into containers. */
  public NodeSettings withInjection(Injection value) {
    return new NodeSettings(hostRoot, driverRoot, pollPeriod, excluded, value, stateDir, options);
  }

  /** Sets the folder for what outlives the process, whose {@link NodeLock} must be held. */
  public NodeSettings withStateDir(Path value) {
    return new NodeSettings(
        hostRoot, driverRoot, pollPeriod, excluded, injection, Optional.of(value), options);
  }

  /** Switches an option on or off. */
  public NodeSettings with(Option option, boolean on) {
    Set<Option> next = new HashSet<>(options);
    next.remove(option);
    if (on) {
      next.add(option);
    }
    return new NodeSettings(hostRoot, driverRoot, pollPeriod, excluded, injection, stateDir, next);
  }

  /** Returns whether an option is on. */
  public boolean has(Option option) {
    return options.contains(option);
  }

  Optional<Path> stateDir() {
    return stateDir;
  }

  Path hostRoot() {
    return hostRoot;
  }

  Path driverRoot() {
    return driverRoot;
  }

  Duration pollPeriod() {
    return pollPeriod;
  }

  Set<PhysicalId> excluded() {
    return excluded;
  }

  /** Returns how chips get into containers. */
  public Injection injection() {
    return injection;
  }
}
