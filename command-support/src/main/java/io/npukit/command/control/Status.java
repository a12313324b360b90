package io.npukit.command.control;

import com.google.gson.annotations.SerializedName;
import java.util.List;
import java.util.Optional;

/**
 * A node, in the shape of {@code npukit status --json}. docs/npukit.md describes each field, and
 * scripts rely on the names.
 */
public record Status(
    Plugin plugin,
    Driver driver,
    String product,
    List<List<Integer>> groups,
    List<Chip> chips,
    List<Integer> separated,
    List<Pod> pods,
    boolean podsKnown,
    List<String> policyProblems) {

  /** Returns the chip with this physical ID, if the plugin has seen it. */
  public Optional<Chip> chip(int id) {
    return chips.stream().filter(chip -> chip.id() == id).findFirst();
  }

  /** Where the process stands between serving and having let go of the driver. */
  public enum Phase {
    /** It has the driver, or is trying to open it. */
    @SerializedName("running")
    RUNNING,
    /** It still has the driver, and is about to start afresh. */
    @SerializedName("pausing")
    PAUSING,
    /** It has never opened the driver. */
    @SerializedName("paused")
    PAUSED,
    /** It is about to start afresh, and open the driver. */
    @SerializedName("resuming")
    RESUMING;

    /** Returns the phase of a process that started one way, and is now wanted some way. */
    public static Phase of(boolean startedPaused, boolean paused) {
      if (startedPaused) {
        return paused ? PAUSED : RESUMING;
      }
      return paused ? PAUSING : RUNNING;
    }
  }

  /** The process. Its problem is empty while it is ready. */
  public record Plugin(String version, long pid, Phase phase, boolean inPod, String problem) {}

  /** Whether the driver works, and what it cannot describe yet. */
  public record Driver(String condition, String detail, List<String> gaps) {}

  /** One chip. It can be in use by a container whose pod has no known name. */
  public record Chip(
      int id,
      String name,
      String availability,
      String reason,
      boolean networkHealthy,
      List<Fault> faults,
      List<String> holds,
      boolean inUse,
      List<String> pods,
      List<Vnpu> vnpus,
      String reset,
      String next) {

    /** Returns whether a new pod may get it. */
    public boolean isAvailable() {
      return availability.equals("available");
    }
  }

  /** An active fault, with the vendor's name for its level. */
  public record Fault(String code, String level) {}

  /** A slice of a chip. */
  public record Vnpu(int id, String template, boolean inUse, List<String> pods) {}

  /** A pod with devices, under the kubelet's IDs for them. */
  public record Pod(String name, List<String> devices) {}
}
