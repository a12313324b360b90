package io.npukit.node.reset;

import io.npukit.dcmi.PhysicalId;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Decides when a reset begins, goes ahead, ends or is given up. */
public record ResetRules(ResetFacts node, Instant now) {
  /** An answer older than this does not show that a chip is idle. */
  private static final Duration FRESH = Duration.ofSeconds(10);

  /** How long the kubelet and the scheduler get to hear of a withdrawal before the last check. */
  private static final Duration NOTICE = Duration.ofSeconds(3);

  private static final Duration LONGEST_WITHDRAWAL = Duration.ofSeconds(10);
  private static final Duration LONGEST_CHECK = Duration.ofSeconds(30);

  /** Returns the resets as they should be now. */
  public Resets advance(Resets resets) {
    Resets next = noteNeeds(resets);
    if (next.run().isEmpty()) {
      return begin(next);
    }
    Resets followed = follow(next, next.run().get());
    return followed.run().isPresent() ? followed : noteNeeds(followed);
  }

  /** Returns where the chip stands, if resets concern it. */
  public Optional<ResetStatus> status(Resets resets, PhysicalId chip) {
    Optional<Run> run = resets.runOf(chip);
    if (run.isPresent()) {
      return Optional.of(new ResetStatus(ResetStatus.Stage.RUNNING, describe(run.get())));
    }
    if (resets.of(chip).givenUp()) {
      return Optional.of(
          new ResetStatus(
              ResetStatus.Stage.GIVEN_UP,
              "resets have not cured it, and no more are tried; reset it by hand or reboot the node,"
                  + " or run `npukit release "
                  + chip.value()
                  + "` for three more"));
    }
    return Optional.of(chip)
        .filter(resets.neededSince()::containsKey)
        .map(
            needy ->
                obstacle(needy, now.minus(FRESH))
                    .map(text -> "it will be reset once its group is idle; " + text)
                    .orElse("it will be reset shortly, unless the fault passes"))
        .map(text -> new ResetStatus(ResetStatus.Stage.WAITING, text));
  }

  private Resets noteNeeds(Resets resets) {
    Resets next = resets;
    Map<PhysicalId, Instant> needs = new HashMap<>();
    for (PhysicalId chip : node.chips()) {
      boolean needy = node.need(chip).isPresent();
      if (resets.runOf(chip).filter(Run::hasBegun).isPresent()) {
        continue;
      }
      Attempts attempts = resets.of(chip).at(now);
      boolean givenUp =
          (attempts.givenUp() && !node.isWell(chip))
              || (needy && attempts.times().size() >= Attempts.LIMIT);
      if (!attempts.withGivenUp(givenUp).equals(resets.of(chip))) {
        next = next.change(chip, old -> attempts.withGivenUp(givenUp));
      }
      if (needy && !givenUp) {
        needs.put(chip, resets.neededSince().getOrDefault(chip, now));
      }
    }
    return needs.equals(next.neededSince())
        ? next
        : new Resets(next.run(), next.attempts(), needs, next.notBefore());
  }

  private Resets begin(Resets resets) {
    if (now.isBefore(resets.notBefore())) {
      return resets;
    }
    for (PhysicalId chip : new TreeSet<>(resets.neededSince().keySet())) {
      Instant due =
          resets.neededSince().getOrDefault(chip, now).plus(node.need(chip).orElse(Duration.ZERO));
      if (!now.isBefore(due) && obstacle(chip, now.minus(FRESH)).isEmpty()) {
        return resets.with(Optional.of(new Run(chip, node.group(chip), Run.Phase.WITHDRAWN, now)));
      }
    }
    return resets;
  }

  private Resets follow(Resets resets, Run run) {
    Duration age = Duration.between(run.since(), now);
    boolean over =
        switch (run.phase()) {
          case WITHDRAWN ->
              age.compareTo(LONGEST_WITHDRAWAL) > 0
                  || !resets.neededSince().containsKey(run.cause())
                  || !node.group(run.cause()).equals(run.group())
                  || obstacle(run.cause(), run.since().minus(FRESH)).isPresent();
          case ORDERED -> false;
          case BOOTING -> age.compareTo(node.bootPatience()) > 0;
          case CHECKING ->
              age.compareTo(LONGEST_CHECK) > 0
                  || run.group().stream().allMatch(it -> node.hasAnsweredSince(it, run.since()));
        };
    if (over) {
      // Chips that never booted are read afresh too, before any of them is offered again.
      return run.phase() == Run.Phase.BOOTING ? resets.booted(now) : resets.ended(now);
    }
    boolean confirmed =
        run.phase() == Run.Phase.WITHDRAWN
            && obstacle(run.cause(), run.since().plus(NOTICE)).isEmpty();
    return confirmed ? order(resets, run) : resets;
  }

  /** The attempt counts against every chip that it is meant to cure. */
  private Resets order(Resets resets, Run run) {
    Resets next = resets.with(Optional.of(run.enter(Run.Phase.ORDERED, now)));
    for (PhysicalId chip : run.group()) {
      if (resets.neededSince().containsKey(chip)) {
        next = next.change(chip, old -> old.plus(now));
      }
    }
    return next;
  }

  private Optional<String> obstacle(PhysicalId cause, Instant askedAfter) {
    for (PhysicalId chip : new TreeSet<>(node.group(cause))) {
      Optional<String> objection = node.objection(chip, askedAfter);
      if (objection.isPresent()) {
        return Optional.of("chip " + chip.value() + ": " + objection.get());
      }
    }
    return Optional.empty();
  }

  private static String describe(Run run) {
    String step =
        switch (run.phase()) {
          case WITHDRAWN -> "is about to be reset";
          case ORDERED, BOOTING -> "is being reset";
          case CHECKING -> "has been reset, and is being checked";
        };
    return "its group " + step + " for a fault of chip " + run.cause().value();
  }
}
