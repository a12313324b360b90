package io.npukit.examples.extender;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Node;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Judges nodes for one pod, and remembers the costly answers, since nodes are much alike. */
final class Judge {
  private final Policy policy;
  private final Demand demand;
  private final int chips;
  private final Request largest;
  private final Map<Outlook, Verdict> forecasts = new HashMap<>();

  Judge(Policy policy, Demand demand) {
    this.policy = policy;
    this.demand = demand;
    this.chips = demand.chips();
    this.largest = Request.of(demand.largestContainer());
  }

  Verdict verdict(Outlook outlook) {
    if (outlook instanceof Outlook.Settled settled && settled.type().equals(demand.type())) {
      return demand.containers().size() == 1
          ? forOneContainer(settled)
          : forecasts.computeIfAbsent(outlook, same -> forSeveralContainers(settled));
    }
    if (outlook instanceof Outlook.Filling filling && filling.type().equals(demand.type())) {
      return forecasts.computeIfAbsent(outlook, same -> behindOthers(filling));
    }
    return outlook instanceof Outlook.Unknown unknown
        ? new Verdict(unknown.reason(), true)
        : Verdict.OTHER_TYPE;
  }

  /** Returns the policy's score for the largest container, if the pod fits. */
  OptionalInt score(Outlook outlook) {
    if (!verdict(outlook).fits()) {
      return OptionalInt.empty();
    }
    Node node =
        outlook instanceof Outlook.Filling filling
            ? roughlyAfter(filling)
            : ((Outlook.Settled) outlook).node();
    return OptionalInt.of(policy.score(node, largest).orElse(Integer.MIN_VALUE));
  }

  /** The plugin finds a legal set if there is one, so more free chips can do no harm. */
  private Verdict forOneContainer(Outlook.Settled settled) {
    if (hasSet(settled.node())) {
      return Verdict.FITS;
    }
    return !settled.unsure().isEmpty() && hasSet(settled.node().release(settled.unsure()))
        ? Verdict.UNLISTED
        : shortage(settled.node(), Verdict.SCATTERED);
  }

  private Verdict forSeveralContainers(Outlook.Settled settled) {
    if (Forecast.holds(policy, settled.node(), settled.unsure(), List.of(demand))) {
      return Verdict.FITS;
    }
    Node hoped = settled.node().release(settled.unsure());
    if (!settled.unsure().isEmpty()
        && Forecast.holds(policy, hoped, ChipSet.of(), List.of(demand))) {
      return Verdict.UNLISTED;
    }
    boolean inherits = demand.containers().stream().anyMatch(Demand.Container::passesOn);
    return shortage(hoped, inherits && hasSet(hoped) ? Verdict.CONTAINERS : Verdict.SCATTERED);
  }

  private Verdict behindOthers(Outlook.Filling filling) {
    List<Demand> pods = new ArrayList<>(filling.burst());
    pods.add(demand);
    if (pods.stream().mapToInt(Demand::chips).sum() > filling.before().free().size()) {
      return hasSet(idle(filling.before())) ? Verdict.TOO_FEW : Verdict.ILLEGAL_SIZE;
    }
    if (filling.foreseeable() && Forecast.holds(policy, filling.before(), ChipSet.of(), pods)) {
      return Verdict.FITS;
    }
    return hasSet(filling.before())
        ? Verdict.ADMITTING
        : shortage(filling.before(), Verdict.SCATTERED);
  }

  private Verdict shortage(Node node, Verdict ifEnough) {
    if (!hasSet(idle(node))) {
      return Verdict.ILLEGAL_SIZE;
    }
    return node.free().size() < chips ? Verdict.TOO_FEW : ifEnough;
  }

  private boolean hasSet(Node node) {
    return policy.score(node, largest).isPresent();
  }

  private static Node idle(Node node) {
    return Node.of("", node.machine());
  }

  /** One order will do for a score. */
  private Node roughlyAfter(Outlook.Filling filling) {
    Node node = filling.before();
    for (Demand earlier : filling.burst()) {
      node = node.reserve(node.closestSet(Request.of(earlier.chips())).orElse(ChipSet.of()));
    }
    return node;
  }
}
