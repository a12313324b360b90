package io.npukit.benchmarks.soak;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The counts of one run. Thread-safe. */
final class Tally {
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);

  void add(Count count) {
    add(count, 1);
  }

  synchronized void add(Count count, long more) {
    counts.merge(count, more, Long::sum);
  }

  synchronized long of(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  /** Names all that the run did too little of to prove anything. */
  List<String> shortfalls(Plan plan) {
    List<String> shortfalls = new ArrayList<>();
    for (Count count : Count.values()) {
      int least =
          switch (count) {
            case SERVED -> plan.pods();
            case KILLS -> plan.kills();
            default -> count.required ? 1 : 0;
          };
      if (of(count) < least) {
        shortfalls.add(
            "The run fell short, with %d of %d: %s. Give it more time or processors."
                .formatted(of(count), least, count.label.strip()));
      }
    }
    return shortfalls;
  }
}
