package io.npukit.node;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.allocator.Placement;
import io.npukit.allocator.Policy;
import io.npukit.allocator.Request;
import io.npukit.dcmi.PhysicalId;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Chooses a container's chips with the allocator. Pure and thread-safe. */
public final class ChipChooser {
  private final Policy policy;

  /** Creates a chooser that places by this policy. */
  public ChipChooser(Policy policy) {
    this.policy = policy;
  }

  /**
   * Chooses among the free chips that are fit for new work.
   *
   * <p>A request does not say whether its job spans nodes, and one that does fails on a chip with
   * no network link. So such chips are used only when no legal set avoids them.
   *
   * @param free the chips that no other pod holds
   * @param mustInclude the chips that the container gets in any case; they count towards the size
   */
  public Choice choose(
      NodeSnapshot node, Set<PhysicalId> free, Set<PhysicalId> mustInclude, int count) {
    ChipSet available =
        where(
            node, chip -> chip.availability() == Availability.AVAILABLE && chip.vnpus().isEmpty());
    ChipSet required = toChipSet(mustInclude);
    ChipSet usable = available.intersect(toChipSet(free).union(required));
    Optional<Machine> machine = node.machine();
    if (count < Math.max(1, required.size())) {
      return new Choice.Impossible("a set of " + count + " cannot include " + required);
    }
    if (machine.isEmpty() || usable.size() < count || !usable.containsAll(required)) {
      return new Choice.Impossible(
          count
              + " chips are wanted"
              + (required.isEmpty() ? "" : ", with " + required)
              + ", and the free, healthy ones are "
              + usable);
    }
    Request request = Request.of(count).including(required);
    ChipSet unlinked = usable.intersect(where(node, chip -> !chip.networkHealthy()));
    if (!unlinked.isEmpty()
        && policy.place(Node.of(machine.get(), usable.minus(unlinked)), request)
            instanceof Placement.Placed placed) {
      return new Choice.Legal(toIds(placed.chips()));
    }
    Node candidates = Node.of(machine.get(), usable);
    Placement placement = policy.place(candidates, request);
    if (placement instanceof Placement.Refused refused) {
      return new Choice.Illegal(
          toIds(candidates.closestSet(request).orElseThrow()), refused.message());
    }
    return new Choice.Legal(toIds(((Placement.Placed) placement).chips()));
  }

  /** Returns why these chips, whoever chose them, cannot work together on this node. */
  public Optional<String> objection(NodeSnapshot node, Set<PhysicalId> chips) {
    ChipSet set = toChipSet(chips);
    return node.machine()
        .filter(machine -> !machine.isLegal(set))
        .map(
            machine ->
                "chips "
                    + set
                    + " are not a legal set on this node ("
                    + node.product().map(Product::name).orElse("")
                    + ", wired as "
                    + machine.groups()
                    + ")");
  }

  private static ChipSet where(NodeSnapshot node, Predicate<ChipStatus> test) {
    return toChipSet(node.chips().stream().filter(test).map(ChipStatus::id).toList());
  }

  private static ChipSet toChipSet(Collection<PhysicalId> ids) {
    return ChipSet.copyOf(ids.stream().map(PhysicalId::value).toList());
  }

  private static List<PhysicalId> toIds(ChipSet chips) {
    return chips.toList().stream().map(PhysicalId::new).toList();
  }
}
