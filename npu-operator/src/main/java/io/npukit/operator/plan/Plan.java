package io.npukit.operator.plan;

import com.google.gson.annotations.SerializedName;
import io.npukit.operator.api.Blocker;
import java.util.List;
import java.util.Optional;

/**
 * What the operator would do, if every install succeeds and every job ends. docs/npukit.md
 * describes its JSON.
 *
 * @param nodes by pool, and within one in the order of the rollout
 * @param images all that the operator's pods may pull, after the registry mapping
 * @param imageGaps why that list may lack some
 * @param nextWindow when the next maintenance window opens; empty if nodes may be taken out now
 */
public record Plan(
    Change cluster,
    List<Pool> pools,
    List<Node> nodes,
    List<Workload> workloads,
    List<String> images,
    List<String> imageGaps,
    String nextWindow) {
  /** What becomes of an object. */
  public enum Change {
    @SerializedName("unchanged")
    UNCHANGED,
    @SerializedName("created")
    CREATED,
    @SerializedName("changed")
    CHANGED,
    @SerializedName("deleted")
    DELETED;

    static Change between(Optional<?> before, Optional<?> after) {
      if (before.equals(after)) {
        return UNCHANGED;
      }
      return before.isEmpty() ? CREATED : after.isEmpty() ? DELETED : CHANGED;
    }
  }

  /**
   * One pool.
   *
   * @param nodes how many it has afterwards
   * @param maxUnavailable as a number of nodes
   * @param blockers why its rollout does not reach every node
   */
  public record Pool(
      String name, Change change, int nodes, int maxUnavailable, List<Blocker> blockers) {}

  /**
   * One NPU node.
   *
   * @param turn the first nodes to be taken out have 1. It is 0 for one that is out already, or
   *     never is.
   * @param images those that it pulls packages from
   * @param waitsFor NPU pods that must end by themselves
   * @param restarts what else stops there, or starts anew
   */
  public record Node(
      String name,
      Transition pool,
      Work work,
      boolean underWay,
      int turn,
      Transition driver,
      Transition firmware,
      List<String> images,
      List<String> waitsFor,
      List<String> evicts,
      Reboot reboot,
      boolean needsApproval,
      List<String> restarts,
      List<Blocker> blockers) {}

  /** What a node has, and what it is to have. Empty stands for none, or not known. */
  public record Transition(String from, String to) {
    /** Tells whether the two differ in more than case. */
    public boolean changes() {
      return !from.equalsIgnoreCase(to);
    }
  }

  /** Why a node is worked on. */
  public enum Work {
    @SerializedName("none")
    NONE,
    @SerializedName("upgrade")
    UPGRADE,
    @SerializedName("reinstall")
    REINSTALL,
    @SerializedName("recovery")
    RECOVERY
  }

  /** Whether a node is rebooted. */
  public enum Reboot {
    @SerializedName("none")
    NONE,
    /** Only the vendor's installer can tell. */
    @SerializedName("possible")
    POSSIBLE,
    @SerializedName("expected")
    EXPECTED
  }

  /** One of the operator's DaemonSets. All pods of a changed one restart. */
  public record Workload(String name, Change change) {}
}
