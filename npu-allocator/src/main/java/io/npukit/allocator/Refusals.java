package io.npukit.allocator;

import io.npukit.allocator.Placement.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Explains a refusal after the fact, so that refusing itself costs nothing. */
final class Refusals {
  private Refusals() {}

  static Reason reason(Node node, Request request) {
    Machine machine = node.machine();
    if (!machine.chips().containsAll(request.mustInclude())) {
      return Reason.UNKNOWN_CHIP;
    }
    if (!isLegalSize(machine, request)) {
      return Reason.ILLEGAL_SIZE;
    }
    return Search.of(node, request) == null ? Reason.TOO_FEW_FREE : Reason.NO_LEGAL_SET;
  }

  static String message(Node node, Request request) {
    return "Cannot place %s on this %s: %s. %s."
        .formatted(request, node.machine().name(), cause(node, request), remedy(node, request));
  }

  private static String cause(Node node, Request request) {
    Machine machine = node.machine();
    ChipSet pool =
        node.wiring.numbering.set(node.usable(request.scope())).union(request.mustInclude());
    ChipSet offline = node.free().minus(pool);
    String ports =
        offline.isEmpty() ? "" : ", not counting " + offline + " with an unhealthy network port";
    String free = node.free().containsAll(request.mustInclude()) ? "free" : "free or included";
    return switch (reason(node, request)) {
      case UNKNOWN_CHIP ->
          "it has the chips " + machine.chips() + " and lacks " + pool.minus(machine.chips());
      case ILLEGAL_SIZE -> {
        List<Integer> sizes = fittingSizes(idle(machine), resized(request, 1));
        String none = machine.chips().isEmpty() ? "it has no chips" : "it has no legal set at all";
        yield sizes.isEmpty() ? none : "a pod may have " + Words.alternatives(sizes);
      }
      case TOO_FEW_FREE ->
          (pool.isEmpty()
                  ? "none is free"
                  : "it has only " + pool.size() + " " + free + ", " + pool)
              + ports;
      case NO_LEGAL_SET ->
          "%s, and the %s chips by %s are %s%s"
              .formatted(
                  Objects.requireNonNull(machine.wiring.rule(request.count(), request.scope()))
                      .describe(machine.wiring, request.count()),
                  free,
                  machine.wiring.product.groupNoun,
                  byGroup(machine, pool),
                  ports);
    };
  }

  private static String byGroup(Machine machine, ChipSet chips) {
    List<String> parts = new ArrayList<>();
    for (ChipSet group : machine.groups()) {
      if (!group.intersect(chips).isEmpty()) {
        parts.add(group.intersect(chips).toString());
      }
    }
    return String.join(" ", parts);
  }

  private static String remedy(Node node, Request request) {
    List<Integer> sizes = fittingSizes(node, request);
    String including = request.mustInclude().isEmpty() ? "" : " including " + request.mustInclude();
    return sizes.isEmpty()
        ? "No request" + including + " would fit now"
        : "A request for " + Words.alternatives(sizes) + including + " would fit now";
  }

  static List<Integer> fittingSizes(Node node, Request request) {
    List<Integer> sizes = new ArrayList<>();
    for (int size = Math.max(1, request.mustInclude().size());
        size <= node.machine().chips().size();
        size++) {
      if (fits(node, resized(request, size).including(request.mustInclude()))) {
        sizes.add(size);
      }
    }
    return List.copyOf(sizes);
  }

  /** Returns whether the machine, when idle, has a legal set of the request's size. */
  static boolean isLegalSize(Machine machine, Request request) {
    return fits(idle(machine), resized(request, request.count()));
  }

  /** Returns a request of the same scope, without must-include chips. */
  private static Request resized(Request request, int size) {
    return Request.of(size).withScope(request.scope());
  }

  private static boolean fits(Node node, Request request) {
    Search search = Search.of(node, request);
    return search != null && search.fits();
  }

  private static Node idle(Machine machine) {
    return Node.of(machine, machine.chips());
  }
}
