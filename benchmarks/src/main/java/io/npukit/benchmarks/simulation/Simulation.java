package io.npukit.benchmarks.simulation;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.Comparator;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Random;

/**
 * One run. Jobs of one pod arrive as a Poisson stream and last an exponential time. Each goes to
 * the node with the best score, a random one on a tie, or is dropped if none has room. A seed gives
 * every policy the same jobs and dead chips, on every JVM.
 */
final class Simulation {
  static final int JOBS = 40_000;
  static final int WARM_UP_JOBS = 2_000;

  /** Percentages refused: of all requested chips, and of the jobs of the largest size. */
  record Outcome(double chips, double largestJobs) {}

  private record Running(double end, int nodeIndex, ChipSet chips) {}

  private final Policy policy;
  private final Mix mix;
  private final Random jobs;
  private final Random ties;
  private final double arrivalRate;
  private final Node[] nodes = new Node[Workload.NODES];
  private final PriorityQueue<Running> running =
      new PriorityQueue<>(Comparator.comparingDouble(Running::end));

  private Simulation(Policy policy, Workload workload, long seed) {
    this.policy = policy;
    mix = workload.mix();
    Random seeds = new Random(seed);
    jobs = new Random(seeds.nextLong());
    ties = new Random(seeds.nextLong());
    Machine machine = Machine.named(mix.machine());
    int healthyChips = 0;
    for (int index = 0; index < nodes.length; index++) {
      nodes[index] = Node.of("node-" + index, machine);
      if (index < workload.damagedNodes()) {
        nodes[index] =
            nodes[index].withUnhealthy(ChipSet.of(seeds.nextInt(machine.chips().size())));
      }
      healthyChips += nodes[index].free().size();
    }
    // The unit of time is a job's mean duration.
    arrivalRate = workload.loadPercent() / 100.0 * healthyChips / mix.meanSize();
  }

  static Outcome run(Policy policy, Workload workload, long seed) {
    return new Simulation(policy, workload, seed).run();
  }

  private Outcome run() {
    double now = 0;
    long chips = 0;
    long refusedChips = 0;
    long largest = 0;
    long refusedLargest = 0;
    for (int job = 0; job < JOBS; job++) {
      now += exponential() / arrivalRate;
      finishUntil(now);
      int size = mix.size(jobs.nextInt(100));
      boolean started = start(Request.of(size), now + exponential());
      if (job >= WARM_UP_JOBS) {
        chips += size;
        refusedChips += started ? 0 : size;
        if (size == mix.largestSize()) {
          largest++;
          refusedLargest += started ? 0 : 1;
        }
      }
    }
    return new Outcome(100.0 * refusedChips / chips, 100.0 * refusedLargest / largest);
  }

  private double exponential() {
    return -StrictMath.log(1 - jobs.nextDouble());
  }

  private void finishUntil(double now) {
    while (!running.isEmpty() && running.element().end() <= now) {
      Running job = running.remove();
      nodes[job.nodeIndex()] = nodes[job.nodeIndex()].release(job.chips());
    }
  }

  private boolean start(Request request, double end) {
    int[] best = new int[nodes.length];
    int tied = 0;
    long bestScore = Long.MIN_VALUE;
    for (int index = 0; index < nodes.length; index++) {
      OptionalInt score = policy.score(nodes[index], request);
      if (score.isPresent() && score.getAsInt() >= bestScore) {
        if (score.getAsInt() > bestScore) {
          bestScore = score.getAsInt();
          tied = 0;
        }
        best[tied++] = index;
      }
    }
    if (tied == 0) {
      return false;
    }
    int index = best[ties.nextInt(tied)];
    ChipSet chips = ((Placement.Placed) policy.place(nodes[index], request)).chips();
    nodes[index] = nodes[index].reserve(chips);
    running.add(new Running(end, index, chips));
    return true;
  }
}
