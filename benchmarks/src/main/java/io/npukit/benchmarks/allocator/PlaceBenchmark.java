package io.npukit.benchmarks.allocator;

import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.List;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One placement, over 4,096 pairs of a node and a size that fits it. Refusals are cheaper. */
@State(Scope.Thread)
public class PlaceBenchmark {
  private static final int CASES = 4096;

  @Param({"compact", "vendor"})
  public String policy = "";

  @Param({"910-8", "910-4", "300T-2", "A2-8", "A2-16", "A3-16", "300I-16", "300I-Duo-8"})
  public String machine = "";

  private final Node[] nodes = new Node[CASES];
  private final Request[] requests = new Request[CASES];
  private Policy chosen = Policy.compact();
  private int next;

  @Setup
  public void prepare() {
    chosen = Fleet.policy(policy);
    List<Node> fleet = Fleet.of(List.of(Fleet.withNuma(machine)), CASES);
    Random random = new Random(2);
    for (int found = 0; found < CASES; ) {
      nodes[found] = fleet.get(random.nextInt(CASES));
      requests[found] = Request.of(1 + random.nextInt(nodes[found].machine().chips().size()));
      if (chosen.place(nodes[found], requests[found]) instanceof Placement.Placed) {
        found++;
      }
    }
  }

  @Benchmark
  public Placement place() {
    next = (next + 1) % CASES;
    return chosen.place(nodes[next], requests[next]);
  }
}
