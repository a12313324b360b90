package io.npukit.benchmarks.allocator;

import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Ranking a cluster of all eight named machines, for 1, 2 and 4 chips in turn. */
@State(Scope.Thread)
public class RankBenchmark {
  private static final List<Request> REQUESTS =
      List.of(Request.of(1), Request.of(2), Request.of(4));

  @Param({"compact", "vendor"})
  public String policy = "";

  @Param({"1000", "10000", "100000"})
  public int nodes;

  private List<Node> fleet = List.of();
  private Policy chosen = Policy.compact();
  private int next;

  @Setup
  public void prepare() {
    chosen = Fleet.policy(policy);
    fleet = Fleet.of(Machine.names().stream().map(Fleet::withNuma).toList(), nodes);
  }

  @Benchmark
  public List<Node> rank() {
    next = (next + 1) % REQUESTS.size();
    return chosen.rank(fleet, REQUESTS.get(next));
  }
}
