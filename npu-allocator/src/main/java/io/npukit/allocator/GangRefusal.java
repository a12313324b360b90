package io.npukit.allocator;

import io.npukit.allocator.GangPlacement.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Explains after the fact why a gang does not fit. */
record GangRefusal(List<Node> nodes, Gang gang) {
  Reason reason() {
    GangRoom room = new GangRoom(gang);
    if (nodes.stream().noneMatch(room::admits)) {
      return Reason.NO_NODES;
    }
    Request request = gang.request();
    if (!room.sizeSuitsBlocks()
        || nodes.stream()
            .noneMatch(
                node -> room.admits(node) && Refusals.isLegalSize(node.machine(), request))) {
      return Reason.ILLEGAL_SIZE;
    }
    return room.ignoringBlocks(nodes) < gang.pods()
        ? Reason.TOO_LITTLE_ROOM
        : Reason.TOO_FEW_BLOCKS;
  }

  int fittingPods() {
    // A lone pod or block has rules of its own, so it may fit where the gang's rules find no room.
    int smallest = Math.max(1, gang.podsPerBlock);
    int room = (int) new GangRoom(gang).on(nodes);
    if (room > smallest) {
      return room;
    }
    return fits(gang.resized(smallest, gang.chipsPerPod())) ? smallest : 0;
  }

  List<Integer> fittingSizes() {
    int largest = nodes.stream().mapToInt(node -> Long.bitCount(node.freeMask())).max().orElse(0);
    return IntStream.rangeClosed(1, largest)
        .filter(size -> fits(gang.resized(gang.pods(), size)))
        .boxed()
        .toList();
  }

  private boolean fits(Gang other) {
    return new GangRoom(other).on(nodes) >= other.pods();
  }

  String message() {
    return "Cannot place %s: %s. %s would fit now.".formatted(gang, cause(), remedy());
  }

  private String cause() {
    GangRoom room = new GangRoom(gang);
    return switch (reason()) {
      case NO_NODES -> nodes.isEmpty() ? "there are no nodes" : "no A3 node has a super-pod ID";
      case ILLEGAL_SIZE ->
          room.sizeSuitsBlocks()
              ? "no node's machine allows a pod of that size in such a job"
              : "in a super pod, each pod of a multi-pod job takes " + GangRoom.WHOLE_A3;
      case TOO_LITTLE_ROOM ->
          "the nodes have room for " + room.ignoringBlocks(nodes) + limits(room);
      case TOO_FEW_BLOCKS ->
          "the nodes have room for %s, but a block must lie in one super pod, and those hold %s"
              .formatted(
                  room.ignoringBlocks(nodes),
                  Words.count((int) room.on(nodes) / gang.podsPerBlock, "whole block"));
    };
  }

  /** Names the rules that keep free chips from the gang. */
  private String limits(GangRoom room) {
    Request request = gang.request();
    List<Node> admitted = nodes.stream().filter(room::admits).toList();
    String limits = "";
    if (admitted.stream()
        .anyMatch(
            node ->
                !node.wiring.product.sharesNodes()
                    && room.on(node) > 0
                    && Long.bitCount(node.freeMask()) >= 2 * request.count())) {
      limits += "; a 910, 300T or A3 node takes only one pod of a job";
    }
    if (admitted.stream().anyMatch(node -> node.usable(request.scope()) != node.freeMask())) {
      limits += "; chips with an unhealthy network port do not count";
    }
    return limits;
  }

  private String remedy() {
    List<String> options = new ArrayList<>();
    int pods = fittingPods();
    if (pods > 0) {
      options.add(Words.count(pods, "such pod"));
    }
    List<Integer> sizes = fittingSizes();
    if (!sizes.isEmpty()) {
      String chips = sizes.equals(List.of(1)) ? "1 chip" : Words.alternatives(sizes) + " chips";
      options.add(Words.count(gang.pods(), "pod") + " of " + chips);
    }
    return options.isEmpty()
        ? "Neither fewer pods nor another size"
        : String.join(", or ", options) + (options.size() > 1 ? "," : "");
  }
}
