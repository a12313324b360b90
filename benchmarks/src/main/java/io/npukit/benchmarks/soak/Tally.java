package io.npukit.benchmarks.soak;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The counts of one run. Thread-safe. */
final class Tally {
  private static final int LONG_RUN_SECONDS = 300;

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
            // Whether a trouble strikes is chance, which a short run cannot count on.
            case KILLS_IN_SERVICE, STATE_FAILURES, LOG_FAILURES ->
                plan.seconds() >= LONG_RUN_SECONDS ? 1 : 0;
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
