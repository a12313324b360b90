package io.npukit.node.ledger;

import io.npukit.dcmi.PhysicalId;
import io.npukit.dcmi.VnpuId;
import java.util.Set;

/**
 * What the API server shows of a pod that is bound to the node and asks for chips.
 *
 * @param uid the UID by which the kubelet knows it
 * @param requested how many whole chips, or cores, it needs at most at one time
 * @param named the chips that its annotations name, whether or not it has them
 * @param recorded those that its annotations say it has, for when no better source tells
 * @param vnpus the dynamic vNPUs that its annotations say it has
 */
public record PodFacts(
    String uid,
    PodName name,
    Stage stage,
    int requested,
    Set<PhysicalId> named,
    Set<PhysicalId> recorded,
    Set<VnpuId> vnpus) {

  /** How far a pod has come. */
  public enum Stage {
    /** The kubelet may not have admitted it yet. */
    WAITING,
    /** It runs, or is terminating. */
    STARTED,
    /** It has succeeded or failed, and holds nothing. */
    ENDED
  }

  /** Copies the sets. */
  public PodFacts {
    named = Set.copyOf(named);
    recorded = Set.copyOf(recorded);
    vnpus = Set.copyOf(vnpus);
  }

  /** Describes a pod that names no vNPU. */
  public PodFacts(
      String uid,
      PodName name,
      Stage stage,
      int requested,
      Set<PhysicalId> named,
      Set<PhysicalId> recorded) {
    this(uid, name, stage, requested, named, recorded, Set.of());
  }

  /** Returns whether the pod holds chips, or may yet. */
  public boolean isLive() {
    return stage != Stage.ENDED;
  }
}
