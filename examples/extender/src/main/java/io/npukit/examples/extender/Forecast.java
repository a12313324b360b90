package io.npukit.examples.extender;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Plays through what a kubelet and the standalone plugin will do with pods that they have yet to
 * admit. The plugin chooses for one container at a time, and knows nothing of those to come, so
 * that the pods could all fit is not enough. One object answers one question.
 */
final class Forecast {
  /** The most choices that are tried for one question, which keeps every call short. */
  private static final int BUDGET = 5000;

  /** The pods that are left are in the order of the question, so that equal states are equal. */
  private record State(ChipSet free, List<Demand> left) {}

  private final Policy policy;
  private final Machine machine;
  private final ChipSet unlinked;
  private final Set<State> safe = new HashSet<>();
  private int tried;

  private Forecast(Policy policy, Node node) {
    this.policy = policy;
    this.machine = node.machine();
    this.unlinked = node.networkUnhealthy();
  }

  /**
   * Returns whether every container gets a legal set, in every order of the pods. It is false too
   * if there are too many ways to try them all.
   *
   * @param unsure chips of which any may be free too, and may draw a container to its ring
   */
  static boolean holds(Policy policy, Node node, ChipSet unsure, List<Demand> pods) {
    Forecast forecast = new Forecast(policy, node);
    List<Integer> candidates = unsure.toList();
    for (int size = 0; size <= candidates.size(); size++) {
      if (!forecast.forEachSubset(
          candidates, size, ChipSet.of(), more -> forecast.admit(node.free().union(more), pods))) {
        return false;
      }
    }
    return true;
  }

  private boolean admit(ChipSet free, List<Demand> pods) {
    State state = new State(free, pods);
    if (pods.isEmpty() || safe.contains(state)) {
      return true;
    }
    for (Demand first : new LinkedHashSet<>(pods)) {
      List<Demand> others = new ArrayList<>(pods);
      others.remove(first);
      if (!serve(first.containers(), free, ChipSet.of(), left -> admit(left, others))) {
        return false;
      }
    }
    safe.add(state);
    return true;
  }

  /**
   * Serves a pod's containers, and hands each possible rest of the free chips to {@code then}.
   *
   * @param inherited the chips of init containers that no later container has kept
   */
  private boolean serve(
      List<Demand.Container> containers, ChipSet free, ChipSet inherited, Predicate<ChipSet> then) {
    if (containers.isEmpty()) {
      return then.test(free);
    }
    Demand.Container container = containers.get(0);
    Predicate<ChipSet> take =
        chips ->
            serve(
                containers.subList(1, containers.size()),
                free.minus(chips),
                container.passesOn() ? inherited.union(chips) : inherited.minus(chips),
                then);
    if (container.chips() <= inherited.size()) {
      // The kubelet then takes any of them, and does not ask the plugin.
      return forEachSubset(
          inherited.toList(),
          container.chips(),
          ChipSet.of(),
          chips -> machine.isLegal(chips) && take.test(chips));
    }
    return ++tried <= BUDGET
        && choose(free, inherited, container.chips()) instanceof Placement.Placed placed
        && take.test(placed.chips());
  }

  /** The plugin tells its policy only what is free, and first tries the chips that have a link. */
  private Placement choose(ChipSet free, ChipSet inherited, int count) {
    Request request = Request.of(count).including(inherited);
    ChipSet usable = free.union(inherited);
    Placement linked = policy.place(Node.of(machine, usable.minus(unlinked)), request);
    return linked instanceof Placement.Placed
        ? linked
        : policy.place(Node.of(machine, usable), request);
  }

  /** Returns whether {@code chosen} passes with every {@code count} more chips of {@code from}. */
  private boolean forEachSubset(
      List<Integer> from, int count, ChipSet chosen, Predicate<ChipSet> test) {
    if (count == 0) {
      return ++tried <= BUDGET && test.test(chosen);
    }
    for (int first = 0; first + count <= from.size(); first++) {
      ChipSet more = chosen.union(ChipSet.of(from.get(first)));
      if (!forEachSubset(from.subList(first + 1, from.size()), count - 1, more, test)) {
        return false;
      }
    }
    return true;
  }
}
