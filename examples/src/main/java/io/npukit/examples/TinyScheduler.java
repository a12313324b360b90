package io.npukit.examples;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Gang;
import io.npukit.allocator.GangPlacement;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Policy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A scheduler around {@code npu-allocator}. Its whole state is a list of node values. */
public final class TinyScheduler {
  private final Policy policy = Policy.compact();
  private final List<Node> nodes;
  private final Map<String, List<GangPlacement.Pod>> jobs = new HashMap<>();

  private TinyScheduler(List<Node> nodes) {
    this.nodes = new ArrayList<>(nodes);
  }

  /** Runs a few jobs on three servers, one of which has a dead chip. */
  public static void main(String[] args) {
    Machine server = Machine.named("910-8");
    TinyScheduler scheduler =
        new TinyScheduler(
            List.of(
                Node.of("a", server),
                Node.of("b", server),
                Node.of("c", server).withUnhealthy(ChipSet.of(7))));
    scheduler.submit("notebook", Gang.of(1, 1));
    scheduler.submit("pretrain", Gang.of(2, 8));
    scheduler.submit("finetune", Gang.of(2, 4));
    scheduler.finish("pretrain");
    scheduler.submit("finetune", Gang.of(2, 4));
  }

  private void submit(String job, Gang gang) {
    GangPlacement outcome = policy.placeGang(nodes, gang);
    if (outcome instanceof GangPlacement.Placed placed) {
      jobs.computeIfAbsent(job, name -> new ArrayList<>()).addAll(placed.pods());
      for (GangPlacement.Pod pod : placed.pods()) {
        nodes.set(pod.nodeIndex(), pod.node()); // The node, with the job's chips reserved.
        System.out.println(job + " runs on " + pod.node().name() + " " + pod.chips());
      }
    } else if (outcome instanceof GangPlacement.Refused refused) {
      System.out.println(job + " waits. " + refused.message());
    }
  }

  private void finish(String job) {
    for (GangPlacement.Pod pod : jobs.getOrDefault(job, List.of())) {
      nodes.set(pod.nodeIndex(), nodes.get(pod.nodeIndex()).release(pod.chips()));
    }
    jobs.remove(job);
  }
}
