package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * When to initialise the driver again. Its list of cards is fixed at initialisation, so a late chip
 * shows only afterwards; but all queries pause meanwhile, so a node that looks whole is left alone.
 * Pure.
 *
 * @param doubtSince since when the list has looked wrong
 * @param last when the driver was last initialised
 */
record RescanPlan(Optional<Instant> doubtSince, Instant last) {
  static final Duration EAGER_PERIOD = Duration.ofSeconds(5);
  static final Duration EAGER_FOR = Duration.ofMinutes(10);
  static final Duration PATIENT_PERIOD = Duration.ofMinutes(1);

  RescanPlan seeing(NodeState state, Instant now) {
    return new RescanPlan(
        looksWrong(state) ? doubtSince.or(() -> Optional.of(now)) : Optional.empty(), last);
  }

  boolean isDue(Instant now) {
    return doubtSince
        .map(since -> now.isBefore(since.plus(EAGER_FOR)) ? EAGER_PERIOD : PATIENT_PERIOD)
        .filter(period -> !now.isBefore(last.plus(period)))
        .isPresent();
  }

  RescanPlan doneAt(Instant now) {
    return new RescanPlan(doubtSince, now);
  }

  private static boolean looksWrong(NodeState state) {
    if (state.survey().driver().condition() != DriverStatus.Condition.WORKING
        || !state.survey().gaps().isEmpty()) {
      return true;
    }
    Set<PhysicalId> absent = Host.chipNodes(state.survey().host().deviceNodes());
    state
        .chips()
        .forEach(
            (id, record) -> {
              if (record.missing()) {
                absent.add(id);
              } else {
                absent.remove(id);
              }
            });
    return !state.settings().excluded().containsAll(absent);
  }
}
