package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What the agent sees on its host. It holds nothing that changes while the host does not.
 *
 * @param bootId the kernel's, which the kubelet reports too
 * @param installed empty unless a whole driver is on disk
 * @param packages the SHA-256 of each package that the agent has verified and keeps
 * @param outcome of the latest order. All the rest is at least as new.
 */
public record HostReport(
    String bootId,
    Optional<Instant> bootTime,
    Machine machine,
    Optional<Installed> installed,
    Probe probe,
    RuntimeReport runtime,
    HccnReport hccn,
    List<String> packages,
    Optional<Outcome> outcome) {
  /** So many failed probes in a row mean that the chips need recovery. */
  public static final int FAILURES_TO_ACT = 3;

  /** The reason of an install that found its driver on disk, and ran nothing. */
  public static final String ALREADY_INSTALLED = "AlreadyInstalled";

  /**
   * What decides which package fits. What is not known is empty.
   *
   * @param chip as in package names: {@code 310}, {@code 310p}, {@code 910} or {@code 910b}
   * @param arch {@code amd64} or {@code arm64}
   * @param kernel as {@code uname -r} gives it
   * @param os {@code ID} and {@code VERSION_ID} of os-release in lower case, as {@code ubuntu22.04}
   * @param chips how many the PCI bus promises
   */
  public record Machine(String chip, String arch, String kernel, String os, int chips) {}

  /**
   * The driver on disk.
   *
   * @param mode {@link Mode#PRECOMPILED} if the agent unpacked it, or else {@link
   *     Mode#HOST_INSTALL}, whoever installed it
   * @param kernel the one that precompiled modules are for
   * @param root the driver's tree on the host
   */
  public record Installed(
      Mode mode, String version, String firmwareVersion, String kernel, String root) {}

  /**
   * The latest question to the chips.
   *
   * @param passed at least one chip answered, and all that the bus or the driver lists
   * @param version of the driver that is loaded
   * @param failures in a row, one a period at most, and counted up to {@link #FAILURES_TO_ACT}
   * @param passedThisBoot since the boot and the last install
   */
  public record Probe(
      boolean passed,
      String version,
      int chips,
      int failures,
      boolean passedThisBoot,
      String problem) {}

  /** The state of something that the agent observes. */
  public enum Finding {
    /** It is not asked for. */
    @SerializedName("Off")
    OFF,
    @SerializedName("Ready")
    READY,
    @SerializedName("NotReady")
    NOT_READY,
    /** The node cannot have it. */
    @SerializedName("NotApplicable")
    NOT_APPLICABLE
  }

  /**
   * The container runtime.
   *
   * @param integration what {@code state} is about
   * @param fingerprint changes with the handler's configuration; not empty while ready
   */
  public record RuntimeReport(
      NpuCluster.Integration integration,
      Finding state,
      String fingerprint,
      String reason,
      String message) {}

  /** The chips' own network. */
  public record HccnReport(Finding state, String reason, String message, List<Link> links) {}

  /** One chip's port. The address is empty if it has none. */
  public record Link(int physicalId, String address, boolean up, String health) {}

  /** What became of an order. */
  public record Outcome(
      String orderId, Result result, boolean rebootNeeded, String reason, String message) {}

  /** How far an order has come. */
  public enum Result {
    @SerializedName("Running")
    RUNNING,
    /** Nothing was changed, and the agent tries again by itself. */
    @SerializedName("Blocked")
    BLOCKED,
    @SerializedName("Succeeded")
    SUCCEEDED,
    /** The agent does not try this order again. */
    @SerializedName("Failed")
    FAILED
  }
}
