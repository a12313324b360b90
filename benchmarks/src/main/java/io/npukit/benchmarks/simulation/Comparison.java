package io.npukit.benchmarks.simulation;

import io.npukit.allocator.Policy;
import io.npukit.benchmarks.simulation.Simulation.Outcome;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Both policies on one workload, as means over runs with consecutive seeds.
 *
 * @param noise the standard error of {@link #difference}
 */
record Comparison(Workload workload, Outcome vendor, Outcome compact, double noise) {
  /** Needs two runs or more. */
  static Comparison run(Workload workload, long firstSeed, int runs) {
    List<Outcome> vendor = outcomes(Policy.vendor(), workload, firstSeed, runs);
    List<Outcome> compact = outcomes(Policy.compact(), workload, firstSeed, runs);
    return of(workload, vendor, compact);
  }

  /** Pairs the outcomes by position, since a seed gives both policies the same jobs. */
  static Comparison of(Workload workload, List<Outcome> vendor, List<Outcome> compact) {
    int runs = vendor.size();
    double mean = mean(compact).chips() - mean(vendor).chips();
    double squares = 0;
    for (int run = 0; run < runs; run++) {
      double deviation = compact.get(run).chips() - vendor.get(run).chips() - mean;
      squares += deviation * deviation;
    }
    return new Comparison(
        workload, mean(vendor), mean(compact), Math.sqrt(squares / (runs - 1) / runs));
  }

  /** Returns how many more percent of the requested chips compact refuses than vendor. */
  double difference() {
    return compact.chips() - vendor.chips();
  }

  private static List<Outcome> outcomes(Policy policy, Workload workload, long seed, int runs) {
    return IntStream.range(0, runs)
        .mapToObj(run -> Simulation.run(policy, workload, seed + run))
        .toList();
  }

  private static Outcome mean(List<Outcome> outcomes) {
    return new Outcome(
        outcomes.stream().mapToDouble(Outcome::chips).average().orElseThrow(),
        outcomes.stream().mapToDouble(Outcome::largestJobs).average().orElseThrow());
  }
}
