package io.npukit.examples.extender;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import io.npukit.dcmi.PhysicalId;
import io.npukit.node.ChipChooser;
import io.npukit.node.Choice;
import io.npukit.node.NodeSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** A kubelet that admits pods through the plugin's real choice, and what that plugin would list. */
final class ModelNode {
  final String name;
  final ChipSet unhealthy;

  /** The pods that are bound here, each with its chips once the kubelet has admitted it. */
  final Map<String, ChipSet> pods = new TreeMap<>();

  private final NodeSnapshot snapshot;
  private final ChipChooser chooser;
  private final Machine machine;

  ModelNode(String name, NodeSnapshot snapshot, Policy policy, ChipSet unhealthy) {
    this.name = name;
    this.snapshot = snapshot;
    this.chooser = new ChipChooser(policy);
    this.machine = snapshot.machine().orElseThrow();
    this.unhealthy = unhealthy;
  }

  int allocatable() {
    return machine.chips().size() - unhealthy.size();
  }

  ChipSet free() {
    return pods.values().stream().reduce(machine.chips().minus(unhealthy), ChipSet::minus);
  }

  boolean hasLegalSet(int size) {
    return chooser.choose(snapshot, ids(free()), Set.of(), size) instanceof Choice.Legal;
  }

  /** Gives a pod its chips as the device manager does, and returns whether all sets were legal. */
  boolean admit(String pod, Demand demand, Random random) {
    List<Integer> reusable = new ArrayList<>();
    boolean legal = true;
    for (Demand.Container container : demand.containers()) {
      Collections.shuffle(reusable, random);
      ChipSet chips =
          ChipSet.copyOf(reusable.subList(0, Math.min(reusable.size(), container.chips())));
      if (chips.size() < container.chips()) {
        Choice choice = chooser.choose(snapshot, ids(free()), ids(chips), container.chips());
        chips = ChipSet.copyOf(choice.chips().stream().map(PhysicalId::value).toList());
      }
      legal &= chips.size() == container.chips() && machine.isLegal(chips);
      pods.merge(pod, chips, ChipSet::union);
      reusable.removeAll(chips.toList());
      if (container.passesOn()) {
        reusable.addAll(chips.toList());
      }
    }
    return legal;
  }

  /** Returns the free list, shortened for the pods that wait as the plugin shortens it. */
  ChipSet listed(int requested) {
    ChipSet free = free();
    while (free.size() > Math.max(0, allocatable() - requested)) {
      Placement one = Policy.compact().place(Node.of(machine, free), Request.of(1));
      free = free.minus(((Placement.Placed) one).chips());
    }
    return free;
  }

  private static Set<PhysicalId> ids(ChipSet chips) {
    return Set.copyOf(chips.toList().stream().map(PhysicalId::new).toList());
  }
}
