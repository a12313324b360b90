package io.npukit.node;

import io.npukit.dcmi.PhysicalId;
import io.npukit.node.reset.Run;
import java.util.HashSet;
import java.util.Set;

/** What an admin's orders do to the state. Pure. */
final class AdminTransitions {
  private AdminTransitions() {}

  static NodeState step(NodeState state, Input.FromAdmin input) {
    Holds holds = state.holds();
    if (input instanceof Input.SeparationsShown list) {
      return shown(state, list.chips());
    }
    if (input instanceof Input.RecoveriesShown lists) {
      return state.with(
          holds.withRecoveries(
              holds.chips().withShown(lists.chips()), holds.links().withShown(lists.links())));
    }
    if (input instanceof Input.Separated order) {
      return state.with(holds.withSeparated(holds.separated().plusAnew(order.chip())));
    }
    if (input instanceof Input.Released order) {
      return release(state, order.chip());
    }
    if (input instanceof Input.Paused order) {
      return order.paused() && state.resets().run().filter(Run::hasBegun).isPresent()
          ? state
          : state.with(holds.withPaused(order.paused()));
    }
    if (input instanceof Input.PolicyChanged change) {
      return state.with(state.faults().withPolicy(change.policy()));
    }
    throw new IllegalArgumentException("No transition for " + input);
  }

  /** A chip that is listed because a rule separates it for a time stays that rule's. */
  private static NodeState shown(NodeState state, Set<PhysicalId> listed) {
    Holds.Held held = state.holds().separated();
    Set<PhysicalId> byRuleAlone = new HashSet<>(state.separated());
    byRuleAlone.removeAll(held.chips());
    NodeState next =
        state.with(state.holds().withSeparated(held.withShown(listed).minus(byRuleAlone)));
    for (PhysicalId chip : held.leaving(listed)) {
      next = state.separated().contains(chip) ? release(next, chip) : next;
    }
    return next;
  }

  private static NodeState release(NodeState state, PhysicalId chip) {
    return state
        .with(state.holds().withSeparated(state.holds().separated().minus(Set.of(chip))))
        .with(state.faults().released(chip))
        .with(state.resets().released(chip));
  }
}
