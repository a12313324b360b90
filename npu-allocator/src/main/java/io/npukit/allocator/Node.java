package io.npukit.allocator;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A machine and the state of its chips at one moment. Immutable and thread-safe.
 *
 * <p>A method that is told the state of a chip that the machine lacks throws {@link
 * IllegalArgumentException}.
 */
public final class Node {
  private final Machine machine;
  private final long unassigned;
  private final long unhealthy;
  final long networkUnhealthy;

  /** The chips of groups that will be short of a chip even when all their jobs have ended. */
  final long inDamagedGroups;

  private Node(Machine machine, long unassigned, long unhealthy, long networkUnhealthy) {
    this.machine = machine;
    this.unassigned = unassigned;
    this.unhealthy = unhealthy;
    this.networkUnhealthy = networkUnhealthy;
    inDamagedGroups =
        machine.wiring.inShortGroups | Masks.touched(machine.wiring.groups, unhealthy);
  }

  /** Returns a healthy node on which the chips outside {@code free} are in use. */
  public static Node of(Machine machine, ChipSet free) {
    return new Node(machine, machine.checkedMask("free", free), 0, 0);
  }

  /** Returns this node with exactly these chips unhealthy. They do not count as free. */
  public Node withUnhealthy(ChipSet chips) {
    return new Node(machine, unassigned, machine.checkedMask("unhealthy", chips), networkUnhealthy);
  }

  /**
   * Returns this node with exactly these chips' network ports unhealthy. A job of one pod needs no
   * port, so they stay free.
   */
  public Node withNetworkUnhealthy(ChipSet chips) {
    return new Node(
        machine, unassigned, unhealthy, machine.checkedMask("network-unhealthy", chips));
  }

  /** Returns the machine. */
  public Machine machine() {
    return machine;
  }

  /** Returns the chips that are neither in use nor unhealthy. */
  public ChipSet free() {
    return machine.wiring.numbering.set(freeMask());
  }

  /** Returns the unhealthy chips. */
  public ChipSet unhealthy() {
    return machine.wiring.numbering.set(unhealthy);
  }

  /** Returns the chips whose network port is unhealthy. */
  public ChipSet networkUnhealthy() {
    return machine.wiring.numbering.set(networkUnhealthy);
  }

  /**
   * Returns the best set of the requested size, <b>which may be illegal</b>: ask {@link
   * Machine#isLegal}. This is for callers that would rather warn than refuse.
   *
   * <p>If a legal set is free, the answer is that of {@link Policy#compact}. Otherwise it spans the
   * fewest groups, then has the most whole modules or pairs, then spares the groups with the most
   * free chips. It always holds the must-include chips.
   *
   * @return empty only if too few chips are free, or the machine lacks a must-include chip
   */
  public Optional<ChipSet> closestSet(Request request) {
    Search search = Search.of(this, request);
    if (search == null) {
      return Optional.empty();
    }
    long legal = CompactPolicy.INSTANCE.choose(search);
    long set = legal != Masks.NONE ? legal : search.checked(ClosestSet.find(search));
    return Optional.of(machine.wiring.numbering.set(set));
  }

  long freeMask() {
    return unassigned & ~unhealthy;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node node
        && unassigned == node.unassigned
        && unhealthy == node.unhealthy
        && networkUnhealthy == node.networkUnhealthy
        && machine.equals(node.machine);
  }

  @Override
  public int hashCode() {
    return Objects.hash(machine, unassigned, unhealthy, networkUnhealthy);
  }

  @Override
  public String toString() {
    return "%s: free %s, unhealthy %s, network-unhealthy %s"
        .formatted(machine.name(), free(), unhealthy(), networkUnhealthy());
  }
}
