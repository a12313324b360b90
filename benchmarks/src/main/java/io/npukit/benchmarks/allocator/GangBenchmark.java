package io.npukit.benchmarks.allocator;

import io.npukit.allocator.Gang;
import io.npukit.allocator.GangPlacement;
import io.npukit.allocator.Node;
import io.npukit.allocator.Policy;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A gang with a tenth as many pods as there are nodes: of 4 chips on the A2-16, where pods share
 * nodes, and of 16 in super-pod blocks of 4 on the A3-16.
 */
@State(Scope.Thread)
public class GangBenchmark {
  @Param({"compact", "vendor"})
  public String policy = "";

  @Param({"A2-16", "A3-16"})
  public String machine = "";

  @Param({"1000", "10000"})
  public int nodes;

  private List<Node> fleet = List.of();
  private Policy chosen = Policy.compact();
  private Gang gang = Gang.of(1, 1);

  @Setup
  public void prepare() {
    chosen = Fleet.policy(policy);
    fleet = Fleet.of(List.of(Fleet.withNuma(machine)), nodes);
    gang =
        machine.equals("A3-16")
            ? Gang.of(nodes / 10, 16).inSuperPodBlocks(4)
            : Gang.of(nodes / 10, 4);
    if (gang() instanceof GangPlacement.Refused refused) {
      throw new IllegalStateException("The gang must fit to be timed. " + refused.message());
    }
  }

  @Benchmark
  public GangPlacement gang() {
    return chosen.placeGang(fleet, gang);
  }
}
