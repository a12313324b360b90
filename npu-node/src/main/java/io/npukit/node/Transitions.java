package io.npukit.node;

import static java.util.stream.Collectors.toSet;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.reset.Resets;
import io.npukit.node.reset.Run;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The step from a state and an input to the next state. Pure: it is handed the time. */
final class Transitions {
  private Transitions() {}

  static NodeState step(NodeState state, Input input, Instant now) {
    NodeState next = apply(state.with(state.tenancy().at(now)), input, now);
    if (repeatsWhatIsKnown(input, state, next)) {
      return next;
    }
    for (ChipRecord chip : next.chips().values()) {
      if (concerns(input, chip.id()) || next.faults().of(chip.id()).isTimed()) {
        next = applyRules(next, chip, now);
      }
    }
    next = noteNewSeparations(state, next);
    return forgetPassingOver(noteFailures(advanceResets(next, now), now), now);
  }

  /** The list may still show a chip from before its release, so its leaving ends no new hold. */
  private static NodeState noteNewSeparations(NodeState before, NodeState after) {
    Holds.Held held = after.holds().separated();
    if (held.shown().isEmpty() || after.faults().equals(before.faults())) {
      return after;
    }
    Set<PhysicalId> fresh = new HashSet<>(after.separated());
    fresh.removeAll(before.separated());
    fresh.retainAll(before.holds().separated().shown());
    return after.with(after.holds().withSeparated(held.unshown(fresh)));
  }

  /**
   * Most inputs only show that an answer still holds. A reset under way waits for just that; all
   * else that goes by time follows the ticks and the scans.
   */
  private static boolean repeatsWhatIsKnown(Input input, NodeState before, NodeState after) {
    return !input.marksTime() && after.resets().run().isEmpty() && after.saysTheSameAs(before);
  }

  /** Returns whether the input may change what the fault rules make of the chip. */
  private static boolean concerns(Input input, PhysicalId chip) {
    if (input instanceof Input.Polled poll) {
      return poll.chip().equals(chip);
    }
    if (input instanceof Input.Inspected answers) {
      return answers.chip().equals(chip);
    }
    if (input instanceof Input.Signalled signal) {
      return signal.event().chip().equals(chip);
    }
    return (input.marksTime() && !(input instanceof Input.Tick))
        || input instanceof Input.FromAdmin;
  }

  private static NodeState apply(NodeState state, Input input, Instant now) {
    if (input instanceof Input.FromDriver news) {
      return DriverTransitions.step(state, news, now);
    }
    if (input instanceof Input.FromPods news) {
      return PodTransitions.step(state, news, now);
    }
    if (input instanceof Input.FromAdmin order) {
      return AdminTransitions.step(state, order);
    }
    if (input instanceof Input.ResetNews news) {
      return state.with(after(state.resets(), news, now));
    }
    if (input instanceof Input.SliceRecorded recorded) {
      return state.with(state.slices().with(recorded.slice(), now));
    }
    if (input instanceof Input.SliceForgotten forgotten) {
      return state.with(state.slices().without(forgotten.id()));
    }
    if (input instanceof Input.Tick) {
      return state;
    }
    throw new IllegalArgumentException("No transition for " + input);
  }

  private static Resets after(Resets resets, Input.ResetNews news, Instant now) {
    return switch (news) {
      case ABANDONED -> resets.abandoned(now);
      case CALLED -> resets.called(now);
      case UNSUPPORTED -> resets.unsupported(now);
      case BOOTED -> resets.booted(now);
    };
  }

  /**
   * A separation with no end joins the holds, which no other file can give back. Whether it has an
   * end shows only once its fault has passed.
   */
  private static NodeState applyRules(NodeState state, ChipRecord chip, Instant now) {
    if (isUnderReset(state, chip) || !chip.hasAnswered()) {
      return state;
    }
    FaultState faults = state.faults().observing(chip, now);
    Holds holds = state.holds();
    boolean endless =
        new FaultReader(faults)
            .separation(chip.id())
            .filter(rule -> rule.until().isEmpty() && !chip.activeCodes().contains(rule.code()))
            .isPresent();
    NodeState next = state.with(faults);
    return endless
        ? next.with(holds.withSeparated(holds.separated().plus(Set.of(chip.id()))))
        : next;
  }

  private static NodeState noteFailures(NodeState state, Instant now) {
    if (!state.settings().has(NodeSettings.Option.HOLDS_RECOVERED)) {
      return state;
    }
    ChipJudge judge = new ChipJudge(state, now);
    Holds holds = state.holds();
    return state.with(
        holds.withRecoveries(
            holds.chips().plus(where(state, it -> !isUnderReset(state, it) && judge.hasFailed(it))),
            holds
                .links()
                .plus(where(state, it -> !isUnderReset(state, it) && !judge.isLinked(it)))));
  }

  private static NodeState advanceResets(NodeState state, Instant now) {
    boolean concerned =
        state.settings().has(NodeSettings.Option.HOT_RESET) || !state.resets().equals(Resets.NONE);
    return concerned && state.product().isPresent()
        ? state.with(new ChipJudge(state, now).resetRules().advance(state.resets()))
        : state;
  }

  private static NodeState forgetPassingOver(NodeState state, Instant now) {
    NodeState next = state;
    for (ChipRecord chip : state.chips().values()) {
      if (chip.passedOver() && new ChipJudge(state, now).isAvailable(chip)) {
        next = next.withChip(chip.id(), fit -> fit.withPassedOver(false));
      }
    }
    return next;
  }

  /** What our own reset does to a chip is not held against it. */
  private static boolean isUnderReset(NodeState state, ChipRecord chip) {
    return state.resets().runOf(chip.id()).filter(Run::hasBegun).isPresent();
  }

  private static Set<PhysicalId> where(NodeState state, Predicate<ChipRecord> test) {
    return state.chips().values().stream().filter(test).map(ChipRecord::id).collect(toSet());
  }
}
