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
    if (!fits(idle(machine), Request.of(request.count()))) {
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
    ChipSet pool = node.free().union(request.mustInclude());
    return switch (reason(node, request)) {
      case UNKNOWN_CHIP ->
          "it has the chips " + machine.chips() + " and lacks " + pool.minus(machine.chips());
      case ILLEGAL_SIZE -> {
        List<Integer> sizes = fittingSizes(idle(machine), ChipSet.of());
        yield sizes.isEmpty() ? "it has no chips" : "a pod may have " + Words.alternatives(sizes);
      }
      case TOO_FEW_FREE ->
          pool.isEmpty() ? "none is free" : "it has only " + pool.size() + " free, " + pool;
      case NO_LEGAL_SET ->
          "%s, and the free chips by %s are %s"
              .formatted(
                  Objects.requireNonNull(machine.wiring.rule(request.count()))
                      .describe(machine.wiring, request.count()),
                  machine.wiring.product.groupNoun,
                  byGroup(machine, pool));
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
    List<Integer> sizes = fittingSizes(node, request.mustInclude());
    String including = request.mustInclude().isEmpty() ? "" : " including " + request.mustInclude();
    return sizes.isEmpty()
        ? "No request" + including + " would fit now"
        : "A request for " + Words.alternatives(sizes) + including + " would fit now";
  }

  private static List<Integer> fittingSizes(Node node, ChipSet mustInclude) {
    List<Integer> sizes = new ArrayList<>();
    for (int size = Math.max(1, mustInclude.size());
        size <= node.machine().chips().size();
        size++) {
      if (fits(node, Request.of(size).including(mustInclude))) {
        sizes.add(size);
      }
    }
    return sizes;
  }

  private static boolean fits(Node node, Request request) {
    return VendorPolicy.INSTANCE.place(node, request) instanceof Placement.Placed;
  }

  private static Node idle(Machine machine) {
    return Node.of(machine, machine.chips());
  }
}
