package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Condition;
import io.npukit.operator.api.Condition.Truth;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Collects an object's conditions. One whose truth has not changed keeps its time. */
final class Conditions {
  static final String READY = "Ready";

  private final List<Condition> before;
  private final long generation;
  private final Instant now;
  private final List<Condition> collected = new ArrayList<>();

  Conditions(List<Condition> before, long generation, Instant now) {
    this.before = before;
    this.generation = generation;
    this.now = now.truncatedTo(ChronoUnit.SECONDS);
  }

  void add(String type, Truth truth, Blocker why) {
    Instant since =
        before.stream()
            .filter(old -> old.type().equals(type) && old.status() == truth)
            .findFirst()
            .flatMap(Condition::lastTransitionTime)
            .orElse(now);
    collected.add(
        new Condition(type, truth, why.reason(), why.message(), generation, Optional.of(since)));
  }

  /** Adds a condition that is true unless there is a problem. */
  void unless(String type, Optional<Blocker> problem, String reason, String message) {
    add(
        type,
        problem.isEmpty() ? Truth.TRUE : Truth.FALSE,
        problem.orElse(new Blocker(reason, message)));
  }

  /** Adds a condition that is true only if there is a problem. */
  void when(String type, Optional<Blocker> problem, String reason, String message) {
    add(
        type,
        problem.isEmpty() ? Truth.FALSE : Truth.TRUE,
        problem.orElse(new Blocker(reason, message)));
  }

  List<Condition> list() {
    return List.copyOf(collected);
  }

  static boolean holds(List<Condition> conditions, String type) {
    return conditions.stream()
        .anyMatch(each -> each.type().equals(type) && each.status() == Truth.TRUE);
  }
}
