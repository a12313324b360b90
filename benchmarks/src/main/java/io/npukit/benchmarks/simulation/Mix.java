package io.npukit.benchmarks.simulation;

import java.util.List;

/**
 * The sizes of the jobs that a cluster of one machine gets.
 *
 * @param percents the share of the jobs that has each size; they add up to 100
 */
record Mix(String machine, String name, List<Integer> sizes, List<Integer> percents) {
  static final String STANDARD = "standard";

  static final List<Mix> ALL =
      List.of(
          new Mix("910-8", STANDARD, List.of(1, 2, 4, 8), List.of(40, 25, 20, 15)),
          new Mix("910-8", "small", List.of(1, 2, 4), List.of(50, 30, 20)),
          new Mix("910-8", "large", List.of(1, 2, 4, 8), List.of(15, 15, 30, 40)),
          new Mix("A2-16", STANDARD, List.of(1, 2, 4, 8, 16), List.of(35, 25, 15, 15, 10)),
          new Mix("A2-16", "small", List.of(1, 2, 4, 8), List.of(40, 25, 20, 15)),
          new Mix("A2-16", "large", List.of(1, 2, 4, 8, 16), List.of(10, 10, 20, 30, 30)),
          new Mix(
              "A2-16",
              "uneven",
              List.of(1, 2, 3, 5, 6, 8, 10, 12, 14, 16),
              List.of(20, 15, 10, 10, 10, 10, 8, 7, 5, 5)),
          new Mix("A3-16", STANDARD, List.of(1, 2, 4, 8, 16), List.of(35, 25, 15, 15, 10)),
          new Mix("A3-16", "small", List.of(1, 2, 4, 8), List.of(40, 25, 20, 15)),
          new Mix("A3-16", "large", List.of(1, 2, 4, 8, 16), List.of(10, 10, 20, 30, 30)),
          new Mix(
              "A3-16",
              "uneven",
              List.of(1, 2, 4, 6, 8, 10, 12, 14, 16),
              List.of(25, 20, 10, 10, 10, 8, 7, 5, 5)));

  double meanSize() {
    double mean = 0;
    for (int index = 0; index < sizes.size(); index++) {
      mean += sizes.get(index) * percents.get(index) / 100.0;
    }
    return mean;
  }

  int largestSize() {
    return sizes.get(sizes.size() - 1);
  }

  /** Returns the size for a roll of 0 to 99. */
  int size(int roll) {
    int index = 0;
    for (int passed = percents.get(0); passed <= roll; passed += percents.get(index)) {
      index++;
    }
    return sizes.get(index);
  }
}
