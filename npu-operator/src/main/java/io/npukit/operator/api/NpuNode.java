package io.npukit.operator.api;

import com.google.gson.annotations.SerializedName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One NPU node. The agent writes {@code status.host}, and the operator all the rest. Orders are in
 * the spec, which agents may not write.
 */
public record NpuNode(Metadata metadata, Spec spec, Status status) {
  /**
   * What the operator wants of the node.
   *
   * @param driver for people to read. The agent acts on the {@code order} alone.
   */
  public record Spec(
      String pool,
      Driver driver,
      WantedRuntime runtime,
      boolean observeHccn,
      @Default("60") int probeSeconds,
      Optional<Order> order) {}

  /**
   * The container runtime that the node should have.
   *
   * @param name such as {@code containerd} or {@code docker}, as the kubelet reports it
   * @param source Ascend Docker Runtime's package, which is installed only with {@code editConfig}
   */
  public record WantedRuntime(
      String name,
      NpuCluster.Integration integration,
      boolean editConfig,
      NpuCluster.Containerd containerd,
      Optional<Source> source) {}

  /**
   * The one thing that makes an agent change a driver or reboot.
   *
   * @param id never used again. An agent acts once on each, whatever restarts in between.
   * @param reinstall run the installer even if the wanted version is on disk
   * @param bootId the boot that {@link Action#REBOOT} ends. In any other, the order is void.
   */
  public record Order(
      String id,
      Action action,
      Driver driver,
      boolean reinstall,
      String bootId,
      NpuPool.RebootMethod rebootMethod) {}

  /** What an order asks for. */
  public enum Action {
    /** Fetch, verify and check all that an install needs, and leave the driver alone. */
    @SerializedName("Prepare")
    PREPARE,
    @SerializedName("Install")
    INSTALL,
    @SerializedName("Reboot")
    REBOOT
  }

  /**
   * Where the node stands.
   *
   * @param deadline when the step is given up
   * @param host empty until an agent has reported
   */
  public record Status(
      long observedGeneration,
      Step step,
      Optional<Instant> deadline,
      Optional<Blocker> blockedBy,
      Optional<Operation> operation,
      History history,
      List<Condition> conditions,
      Optional<HostReport> host) {}

  /**
   * What the operator must remember of a node beyond one operation.
   *
   * @param operations how many have begun
   * @param reboots when the latest were ordered
   * @param retry a digest of the last value of {@link Names#RETRY} that was acted on
   * @param checkedRuntime the runtime's fingerprint under which a pod last ran with the class
   * @param staleHamiHandshake a handshake of HAMi's that has stopped changing
   */
  public record History(
      int operations,
      List<Instant> reboots,
      String retry,
      String checkedRuntime,
      String staleHamiHandshake) {}
}
