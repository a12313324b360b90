package io.npukit.allocator;

import io.npukit.allocator.GangPlacement.Pod;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Places one gang. It scores each node once, and after a pod only the node that took it. The room
 * is counted first and never wasted beyond the surplus, so no choice has to be taken back.
 */
final class GangPlanner {
  private record Choice(int nodeIndex, ChipSet chips) {}

  private final Policy policy;
  private final Gang gang;
  private final Request request;
  private final GangRoom room;
  private final List<Node> nodes;
  private final List<Choice> choices = new ArrayList<>();

  /** How many more pods the nodes could take than the gang has left. */
  private long surplus;

  private GangPlanner(Policy policy, List<Node> nodes, Gang gang) {
    this.policy = policy;
    this.gang = gang;
    this.nodes = new ArrayList<>(nodes);
    request = gang.request();
    room = new GangRoom(gang);
    surplus = room.on(nodes) - gang.pods();
  }

  static GangPlacement place(Policy policy, List<Node> nodes, Gang gang) {
    rejectRepeatedNames(nodes);
    GangPlanner planner = new GangPlanner(policy, nodes, gang);
    return planner.surplus < 0 ? new GangPlacement.Refused(nodes, gang) : planner.plan();
  }

  /** A node that is listed twice would hand out its chips twice. */
  private static void rejectRepeatedNames(List<Node> nodes) {
    Set<String> names = new HashSet<>(2 * nodes.size());
    for (Node node : nodes) {
      if (!node.name().isEmpty() && !names.add(node.name())) {
        throw new IllegalArgumentException(
            "Two nodes are named " + node.name() + ". List each node once.");
      }
    }
  }

  private GangPlacement plan() {
    if (gang.podsPerBlock == 0) {
      PriorityQueue<Long> queue = new PriorityQueue<>();
      for (int index = 0; index < nodes.size(); index++) {
        offer(queue, index);
      }
      placePods(queue, gang.pods());
    } else {
      placeBlocks();
    }
    List<Pod> pods = new ArrayList<>(choices.size());
    for (Choice choice : choices) {
      pods.add(new Pod(choice.nodeIndex(), nodes.get(choice.nodeIndex()), choice.chips()));
    }
    return new GangPlacement.Placed(pods, nodes);
  }

  private void placeBlocks() {
    Map<Integer, PriorityQueue<Long>> queueById = new LinkedHashMap<>();
    for (int index = 0; index < nodes.size(); index++) {
      Node node = nodes.get(index);
      if (room.on(node) > 0) {
        offer(
            queueById.computeIfAbsent(node.superPod().orElseThrow(), id -> new PriorityQueue<>()),
            index);
      }
    }
    List<PriorityQueue<Long>> queues = new ArrayList<>(queueById.values());
    boolean asVendor = policy.builtIn == VendorPolicy.INSTANCE;
    if (!asVendor) {
      // Super pods with equal room are then taken in the order of their best nodes.
      queues.sort(Comparator.comparing(PriorityQueue::element));
    }
    int[] usableNodes = queues.stream().mapToInt(PriorityQueue::size).toArray();
    SuperPods.blocks(usableNodes, gang, asVendor)
        .forEach((superPod, blocks) -> placePods(queues.get(superPod), blocks * gang.podsPerBlock));
  }

  private void offer(PriorityQueue<Long> queue, int index) {
    long score = policy.rate(nodes.get(index), request);
    if (score != Policy.REFUSED) {
      queue.add(Ranking.key(score, index));
    }
  }

  private void placePods(PriorityQueue<Long> queue, int count) {
    for (int placed = 0; placed < count; placed++) {
      int index = Ranking.index(queue.remove());
      Node node = nodes.get(index);
      ChipSet chips = choose(Objects.requireNonNull(Search.of(node, request)));
      choices.add(new Choice(index, chips));
      nodes.set(index, node.reserve(chips));
      if (node.wiring.product.sharesNodes()) {
        offer(queue, index);
      }
    }
  }

  private ChipSet choose(Search search) {
    long set = policy.choose(search);
    Wiring wiring = search.wiring();
    if (wiring.product.sharesNodes()) {
      Rule rule = Objects.requireNonNull(search.rule());
      int before = rule.room(wiring, search.pool(), search.count());
      int wasted = before - 1 - rule.room(wiring, search.pool() & ~set, search.count());
      if (wasted > surplus) {
        set = rule.keepingRoom(search, set);
      } else {
        surplus -= wasted;
      }
    }
    if (!search.accepts(set)) {
      throw search.bug(set);
    }
    return wiring.numbering.set(set);
  }
}
