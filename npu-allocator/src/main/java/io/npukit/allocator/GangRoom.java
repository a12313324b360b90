package io.npukit.allocator;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts exactly how many pods of a gang the nodes can take, whatever the policy. */
final class GangRoom {
  /** The chips that each pod of a multi-pod job takes in a super pod. */
  static final int WHOLE_A3 = 16;

  private final Gang gang;
  private final Request request;

  GangRoom(Gang gang) {
    this.gang = gang;
    request = gang.request();
  }

  /** Returns whether the node is of the kind that the gang asks for. */
  boolean admits(Node node) {
    return gang.podsPerBlock == 0 || node.isInSuperPod();
  }

  /** Returns false if the size is illegal for blocks, whatever the nodes. */
  boolean sizeSuitsBlocks() {
    return gang.podsPerBlock == 0 || gang.pods() == 1 || gang.chipsPerPod() == WHOLE_A3;
  }

  int on(Node node) {
    Rule rule = node.wiring.rule(request.count(), request.scope());
    if (rule == null || !admits(node) || !sizeSuitsBlocks()) {
      return 0;
    }
    int room = rule.room(node.wiring, node.usable(request.scope()), request.count());
    return node.wiring.product.sharesNodes() ? room : Math.min(1, room);
  }

  long ignoringBlocks(List<Node> nodes) {
    long room = 0;
    for (Node node : nodes) {
      room += on(node);
    }
    return room;
  }

  /** Counts only the pods of whole blocks, if the gang has blocks. */
  long on(List<Node> nodes) {
    if (gang.podsPerBlock == 0) {
      return ignoringBlocks(nodes);
    }
    Map<Integer, Integer> bySuperPod = new HashMap<>();
    for (Node node : nodes) {
      if (on(node) > 0) {
        bySuperPod.merge(node.superPod().orElseThrow(), 1, Integer::sum);
      }
    }
    long room = 0;
    for (int pods : bySuperPod.values()) {
      room += pods - pods % gang.podsPerBlock;
    }
    return room;
  }
}
