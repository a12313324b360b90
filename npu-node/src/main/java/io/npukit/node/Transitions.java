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
    next = noteFailures(applyRules(next, now), now);
    return forgetPassingOver(advanceResets(next, now), now);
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

  /** A separation with no end joins the holds, which no other file can give back. */
  private static NodeState applyRules(NodeState state, Instant now) {
    FaultState faults = state.faults();
    Set<PhysicalId> separated = new HashSet<>();
    for (ChipRecord chip : state.chips().values()) {
      if (!isUnderReset(state, chip)) {
        faults = faults.observing(chip, now);
      }
      if (new FaultReader(faults).separation(chip).filter(it -> it.until().isEmpty()).isPresent()) {
        separated.add(chip.id());
      }
    }
    return state
        .with(faults)
        .with(state.holds().withSeparated(state.holds().separated().plus(separated)));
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
    if (where(state, ChipRecord::passedOver).isEmpty()) {
      return state;
    }
    ChipJudge judge = new ChipJudge(state, now);
    NodeState next = state;
    for (PhysicalId chip : where(state, it -> it.passedOver() && judge.isAvailable(it))) {
      next = next.withChip(chip, fit -> fit.withPassedOver(false));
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
