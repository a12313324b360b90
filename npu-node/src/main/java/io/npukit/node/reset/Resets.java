package io.npukit.node.reset;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * The node's resets, one at a time. {@link ResetRules} moves them on as time passes; the methods
 * here take in what happens to a run.
 *
 * @param neededSince since when each chip has needed one
 * @param notBefore the end of the pause after the last run
 */
public record Resets(
    Optional<Run> run,
    Map<PhysicalId, Attempts> attempts,
    Map<PhysicalId, Instant> neededSince,
    Instant notBefore) {

  /** No resets, past or present. */
  public static final Resets NONE = new Resets(Optional.empty(), Map.of(), Map.of(), Instant.EPOCH);

  private static final Duration PAUSE = Duration.ofSeconds(10);

  /** Copies the maps. */
  public Resets {
    attempts = Map.copyOf(attempts);
    neededSince = Map.copyOf(neededSince);
  }

  /**
   * Returns what must outlive the process. A run that was ordered goes on as booting: the driver
   * may have been called, and is never called twice for one attempt.
   */
  public Resets stored() {
    return new Resets(
        run.filter(Run::hasBegun).map(it -> it.enter(Run.Phase.BOOTING, Instant.EPOCH)),
        attempts,
        Map.of(),
        Instant.EPOCH);
  }

  /** Takes up stored resets, giving a run its whole time to boot again. */
  public Resets resumed(Instant now) {
    return with(run.map(it -> it.enter(it.phase(), now)));
  }

  /** Returns the run that has withdrawn this chip. */
  public Optional<Run> runOf(PhysicalId chip) {
    return run.filter(it -> it.group().contains(chip));
  }

  /** Returns whether the chip needs a reset, takes part in one, or has been given up. */
  public boolean concerns(PhysicalId chip) {
    return neededSince.containsKey(chip) || runOf(chip).isPresent() || of(chip).givenUp();
  }

  /** A pod wants these chips, which ends a run that has not begun. */
  public Resets yieldingTo(Set<PhysicalId> chips, Instant now) {
    return in(Run.Phase.WITHDRAWN)
            .filter(it -> !Collections.disjoint(it.group(), chips))
            .isPresent()
        ? ended(now)
        : this;
  }

  /** The driver has taken the order, or may have. */
  public Resets called(Instant now) {
    return move(Run.Phase.ORDERED, Run.Phase.BOOTING, now);
  }

  /** Every chip of the group has booted. */
  public Resets booted(Instant now) {
    return move(Run.Phase.BOOTING, Run.Phase.CHECKING, now);
  }

  /** The driver cannot reset this chip at all. */
  public Resets unsupported(Instant now) {
    return in(Run.Phase.ORDERED)
        .map(it -> change(it.cause(), old -> old.withGivenUp(true)).ended(now))
        .orElse(this);
  }

  /** The driver was not called after all, so the attempt does not count. */
  public Resets abandoned(Instant now) {
    Optional<Run> ordered = in(Run.Phase.ORDERED);
    if (ordered.isEmpty()) {
      return this;
    }
    Instant orderedAt = ordered.get().since();
    Resets next = ended(now);
    for (PhysicalId chip : ordered.get().group()) {
      next =
          next.change(
              chip,
              old ->
                  new Attempts(
                      old.times().stream().filter(it -> !it.equals(orderedAt)).toList(),
                      old.givenUp()));
    }
    return next;
  }

  /** An admin has looked after the chip, so it gets all its attempts again. */
  public Resets released(PhysicalId chip) {
    return change(chip, old -> Attempts.NONE);
  }

  Attempts of(PhysicalId chip) {
    return attempts.getOrDefault(chip, Attempts.NONE);
  }

  Resets with(Optional<Run> next) {
    return new Resets(next, attempts, neededSince, notBefore);
  }

  Resets ended(Instant now) {
    return new Resets(Optional.empty(), attempts, neededSince, now.plus(PAUSE));
  }

  Resets change(PhysicalId chip, UnaryOperator<Attempts> change) {
    Map<PhysicalId, Attempts> next = new HashMap<>(attempts);
    next.put(chip, change.apply(of(chip)));
    next.remove(chip, Attempts.NONE);
    return new Resets(run, next, neededSince, notBefore);
  }

  private Resets move(Run.Phase from, Run.Phase to, Instant now) {
    return in(from).map(it -> with(Optional.of(it.enter(to, now)))).orElse(this);
  }

  private Optional<Run> in(Run.Phase phase) {
    return run.filter(it -> it.phase() == phase);
  }
}
