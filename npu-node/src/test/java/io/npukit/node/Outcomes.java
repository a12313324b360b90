package io.npukit.node;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts what has happened in a simulation. */
final class Outcomes {
  /** What a step can lead to. */
  enum Outcome {
    EPISODES,
    CHIPS_GRANTED,
    VNPUS_GRANTED,
    REFUSALS,
    RESETS,
    LATE_RESETS,
    VNPUS_CREATED,
    VNPUS_RESTORED,
    VNPUS_DESTROYED,
    INHERITED_VNPUS_DESTROYED,
    SEPARATIONS_BY_RULE,
    CRASHES_IN_AN_EFFECT
  }

  private final Map<Outcome, long[]> outcomes = new EnumMap<>(Outcome.class);
  private final Map<Move, long[]> moves = new EnumMap<>(Move.class);
  private long steps;

  void add(Outcome outcome) {
    outcomes.computeIfAbsent(outcome, any -> new long[1])[0]++;
  }

  void step(Move move) {
    moves.computeIfAbsent(move, any -> new long[1])[0]++;
    steps++;
  }

  long steps() {
    return steps;
  }

  long of(Outcome outcome) {
    return outcomes.getOrDefault(outcome, new long[1])[0];
  }

  long of(Move move) {
    return moves.getOrDefault(move, new long[1])[0];
  }

  @Override
  public String toString() {
    Map<String, Long> all = new TreeMap<>();
    outcomes.forEach((outcome, count) -> all.put("outcome " + outcome, count[0]));
    moves.forEach((move, count) -> all.put("step " + move, count[0]));
    StringBuilder text = new StringBuilder();
    all.forEach(
        (name, count) -> text.append(String.format(Locale.ROOT, "%,13d %s%n", count, name)));
    return text.toString();
  }
}
