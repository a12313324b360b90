package io.npukit.benchmarks.simulation;

import java.util.List;
import java.util.stream.Stream;

/**
 * A cluster of 32 nodes and the jobs that it is offered.
 *
 * @param loadPercent the chips that the jobs would hold if none were refused, per 100 healthy chips
 * @param damagedNodes how many nodes have one dead chip
 */
record Workload(Mix mix, int loadPercent, int damagedNodes) {
  static final int NODES = 32;
  static final int DAMAGED_NODES = 8;
  static final int STANDARD_LOAD = 85;

  /** Each machine's standard mix at the standard load, healthy and then damaged. */
  static List<Workload> standard() {
    return all().stream().filter(Workload::isStandard).toList();
  }

  static List<Workload> all() {
    return Mix.ALL.stream()
        .flatMap(
            mix ->
                Stream.of(70, STANDARD_LOAD, 100)
                    .flatMap(
                        load ->
                            Stream.of(
                                new Workload(mix, load, 0),
                                new Workload(mix, load, DAMAGED_NODES))))
        .toList();
  }

  boolean isStandard() {
    return mix.name().equals(Mix.STANDARD) && loadPercent == STANDARD_LOAD;
  }
}
