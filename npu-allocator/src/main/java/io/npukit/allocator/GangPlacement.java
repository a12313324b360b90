package io.npukit.allocator;

import java.util.List;

/** The answer for a {@link Gang}: a place for every pod, or why not. Immutable and thread-safe. */
public sealed interface GangPlacement {
  /** Why a gang was refused. If several apply, the first is given. */
  enum Reason {
    /** No node was given or, for a gang in blocks, none is an A3 node with a super-pod ID. */
    NO_NODES,
    /** No node could take a pod of this size in such a gang, even with all its chips free. */
    ILLEGAL_SIZE,
    /** The nodes have room for fewer pods. */
    TOO_LITTLE_ROOM,
    /** There is room for all the pods, but the super pods cannot hold enough whole blocks. */
    TOO_FEW_BLOCKS
  }

  /**
   * Where one pod goes.
   *
   * @param nodeIndex the node's position in the given list, and in {@link Placed#nodes}
   * @param node the node, with the chips of the whole gang reserved
   * @param chips the pod's chips
   */
  record Pod(int nodeIndex, Node node, ChipSet chips) {}

  /** The gang fits. */
  final class Placed implements GangPlacement {
    private final List<Pod> pods;
    private final List<Node> nodes;

    Placed(List<Pod> pods, List<Node> nodes) {
      this.pods = List.copyOf(pods);
      this.nodes = List.copyOf(nodes);
    }

    /** Returns the pods in order of rank. */
    public List<Pod> pods() {
      return pods;
    }

    /** Returns all the given nodes, in the same order, with the gang's chips reserved. */
    public List<Node> nodes() {
      return nodes;
    }

    @Override
    public String toString() {
      return "Placed "
          + pods.stream()
              .map(
                  pod ->
                      pod.chips()
                          + " on "
                          + (pod.node().name().isEmpty()
                              ? "node " + pod.nodeIndex()
                              : pod.node().name()))
              .toList();
    }
  }

  /** The gang does not fit. Each answer is worked out when asked for, by going over the nodes. */
  final class Refused implements GangPlacement {
    private final GangRefusal refusal;

    Refused(List<Node> nodes, Gang gang) {
      refusal = new GangRefusal(nodes, gang);
    }

    /** Returns the kind of refusal. */
    public Reason reason() {
      return refusal.reason();
    }

    /** Returns the most pods, in whole blocks if any, with which the gang would fit; perhaps 0. */
    public int fittingPods() {
      return refusal.fittingPods();
    }

    /** Returns, in ascending order, each number of chips per pod at which all pods would fit. */
    public List<Integer> fittingSizes() {
      return refusal.fittingSizes();
    }

    /** Returns a line for people that says why, and what would fit. Its wording may change. */
    public String message() {
      return refusal.message();
    }

    @Override
    public String toString() {
      return message();
    }
  }
}
