package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.NpuNode;
import io.npukit.operator.api.NpuNode.Action;
import io.npukit.operator.api.Operation;
import java.util.Optional;

/** The order that belongs to a recorded step, and the agent's answer to it. */
final class Orders {
  private Orders() {}

  static Optional<NpuNode.Order> of(Situation situation, Progress at) {
    if (at.operation().isEmpty() || situation.assignment().pool().isEmpty()) {
      return Optional.empty();
    }
    Optional<Action> action =
        switch (at.step()) {
          case PREPARING ->
              Optional.of(Action.PREPARE)
                  .filter(any -> situation.hindrance().isEmpty())
                  .filter(
                      any -> Fetches.problem(situation, Fetches.ofDriver(situation, at)).isEmpty());
          case INSTALLING -> Optional.of(Action.INSTALL);
          case REBOOTING -> Optional.of(Action.REBOOT);
          default -> Optional.empty();
        };
    Operation operation = at.operation().get();
    Optional<NpuNode.Order> order =
        action.map(
            each ->
                new NpuNode.Order(
                    id(operation, each),
                    each,
                    operation.driver(),
                    operation.purpose() == Operation.Purpose.REINSTALL,
                    operation.bootId(),
                    situation.pool().driver().rebootMethod()));
    return order.flatMap(next -> isSafe(situation, next) ? order : given(situation, next.id()));
  }

  /** Tells whether an agent may have heard of the order. */
  static boolean isGiven(Situation situation, Progress at, Action action) {
    return given(situation, id(at.operation().orElseThrow(), action)).isPresent()
        || outcome(situation, at, action).isPresent();
  }

  /**
   * The recorded step is not enough: the cluster may have changed since, and without an admission
   * policy any agent can write a status.
   */
  private static boolean isSafe(Situation situation, NpuNode.Order order) {
    boolean wanted =
        order.action() == Action.REBOOT
            || (order.driver().equals(situation.target().driver())
                && situation.hindrance().isEmpty());
    boolean idle = situation.node().unschedulable() && situation.holders().isEmpty();
    return situation.target().isManaged() && wanted && (idle || order.action() == Action.PREPARE);
  }

  private static Optional<NpuNode.Order> given(Situation situation, String id) {
    return situation.record().spec().order().filter(order -> order.id().equals(id));
  }

  static Optional<HostReport.Outcome> outcome(Situation situation, Progress at, Action action) {
    String id = id(at.operation().orElseThrow(), action);
    return situation.host().flatMap(HostReport::outcome).filter(each -> each.orderId().equals(id));
  }

  static Blocker blocker(HostReport.Outcome outcome, String fallbackReason) {
    return new Blocker(
        Texts.reason(outcome.reason(), fallbackReason), Texts.quoted(outcome.message()));
  }

  private static String id(Operation operation, Action action) {
    return operation.id() + "-" + Codec.word(action);
  }
}
