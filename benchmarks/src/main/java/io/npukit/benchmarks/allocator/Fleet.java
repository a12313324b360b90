package io.npukit.benchmarks.allocator;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Seeded nodes in varied states, for the benchmarks. */
final class Fleet {
  private static final int NUMA_NODES = 4;
  private static final int NODES_PER_SUPER_POD = 48;

  private Fleet() {}

  static Policy policy(String name) {
    return name.equals(Policy.vendor().toString()) ? Policy.vendor() : Policy.compact();
  }

  /** Returns the machine with four NUMA nodes that cut across its groups, as on a 910. */
  static Machine withNuma(String name) {
    Machine machine = Machine.named(name);
    Map<Integer, Integer> numa = new HashMap<>();
    machine.chips().forEach(id -> numa.put(id, id % NUMA_NODES));
    return machine.withNumaNodes(numa);
  }

  /**
   * Returns nodes of which a quarter are idle and the rest have about a quarter, half or three
   * quarters of their chips in use. One in 16 has a dead chip, and one in 16 a bad port.
   */
  static List<Node> of(List<Machine> machines, int count) {
    Random random = new Random(1);
    List<Node> nodes = new ArrayList<>(count);
    for (int index = 0; index < count; index++) {
      Machine machine = machines.get(random.nextInt(machines.size()));
      int chips = machine.chips().size();
      int busyQuarters = random.nextInt(4);
      List<Integer> free =
          machine.chips().toList().stream()
              .filter(id -> random.nextInt(4) >= busyQuarters)
              .toList();
      Node node =
          Node.of(machine, ChipSet.copyOf(free))
              .withName("node-" + index)
              .withSuperPod(index / NODES_PER_SUPER_POD);
      if (random.nextInt(16) == 0) {
        node = node.withUnhealthy(ChipSet.of(random.nextInt(chips)));
      }
      if (random.nextInt(16) == 0) {
        node = node.withNetworkUnhealthy(ChipSet.of(random.nextInt(chips)));
      }
      nodes.add(node);
    }
    return nodes;
  }
}
