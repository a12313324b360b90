package io.npukit.allocator;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A machine and the state of its chips at one moment. Immutable and thread-safe: every change
 * returns a new node, so a scheduler can try things out and drop the result.
 *
 * <p>Use and health are separate. A chip is free if it is neither in use nor unhealthy.
 *
 * <p>A method that is told the state of a chip that the machine lacks throws {@link
 * IllegalArgumentException}.
 */
public final class Node {
  private static final int NO_SUPER_POD = -1;

  private final String name;
  private final int superPod;
  private final Machine machine;
  final Wiring wiring;
  private final long unassigned;
  private final long unhealthy;
  final long networkUnhealthy;

  /** The chips of groups that will be short of a chip even when all their jobs have ended. */
  final long inDamagedGroups;

  private Node(
      String name,
      int superPod,
      Machine machine,
      long unassigned,
      long unhealthy,
      long networkUnhealthy,
      long inDamagedGroups) {
    this.name = name;
    this.superPod = superPod;
    this.machine = machine;
    wiring = machine.wiring;
    this.unassigned = unassigned;
    this.unhealthy = unhealthy;
    this.networkUnhealthy = networkUnhealthy;
    this.inDamagedGroups = inDamagedGroups;
  }

  /** Returns a healthy node on which every chip is free. */
  public static Node of(String name, Machine machine) {
    return of(machine, machine.chips()).withName(name);
  }

  /**
   * Returns a healthy node, without a name, on which the chips outside {@code free} are in use. So
   * name idle, unhealthy chips as free too, and then in {@link #withUnhealthy}.
   */
  public static Node of(Machine machine, ChipSet free) {
    long unassigned = machine.checkedMask("free", free);
    return new Node("", NO_SUPER_POD, machine, unassigned, 0, 0, machine.wiring.inShortGroups);
  }

  /** Returns this node under another name. */
  public Node withName(String newName) {
    Objects.requireNonNull(newName, "name");
    return new Node(
        newName, superPod, machine, unassigned, unhealthy, networkUnhealthy, inDamagedGroups);
  }

  /** Returns this node in the given A3 super pod; a negative ID means none. */
  public Node withSuperPod(int id) {
    int known = Math.max(NO_SUPER_POD, id);
    return new Node(name, known, machine, unassigned, unhealthy, networkUnhealthy, inDamagedGroups);
  }

  /** Returns this node with exactly these chips unhealthy. They do not count as free. */
  public Node withUnhealthy(ChipSet chips) {
    long mask = machine.checkedMask("unhealthy", chips);
    long damaged = wiring.inShortGroups | Masks.touched(wiring.groups, mask);
    return new Node(name, superPod, machine, unassigned, mask, networkUnhealthy, damaged);
  }

  /**
   * Returns this node with exactly these chips' network ports unhealthy. They stay free, and {@link
   * Request.Scope} says which jobs can use them.
   */
  public Node withNetworkUnhealthy(ChipSet chips) {
    long mask = machine.checkedMask("network-unhealthy", chips);
    return new Node(name, superPod, machine, unassigned, unhealthy, mask, inDamagedGroups);
  }

  /**
   * Returns this node with the chips in use. They need not form a legal set. To record a chip that
   * is both in use and unhealthy, reserve it first.
   *
   * @throws IllegalArgumentException if any of them is in use already, or unhealthy
   */
  public Node reserve(ChipSet chips) {
    long mask = machine.checkedMask("reserved", chips);
    reject("reserve", mask & ~unassigned, "they are in use. Release them first, or place again");
    reject("reserve", mask & unhealthy, "they are unhealthy. Place again on this node's new value");
    return withUnassigned(unassigned & ~mask);
  }

  /**
   * Returns this node with the chips no longer in use. An unhealthy chip still is not free.
   *
   * @throws IllegalArgumentException if any of them is not in use
   */
  public Node release(ChipSet chips) {
    long mask = machine.checkedMask("released", chips);
    reject("release", mask & unassigned, "they are not in use. Release each reservation once");
    return withUnassigned(unassigned | mask);
  }

  private void reject(String action, long chips, String why) {
    if (chips != 0) {
      throw new IllegalArgumentException(
          "Cannot %s the chips %s of %s: %s."
              .formatted(
                  action,
                  wiring.numbering.set(chips),
                  name.isEmpty() ? "this " + machine.name() : name,
                  why));
    }
  }

  private Node withUnassigned(long chips) {
    return new Node(name, superPod, machine, chips, unhealthy, networkUnhealthy, inDamagedGroups);
  }

  /** Returns the name, which is empty if none was given. */
  public String name() {
    return name;
  }

  /** Returns the ID of the node's super pod. */
  public OptionalInt superPod() {
    return superPod == NO_SUPER_POD ? OptionalInt.empty() : OptionalInt.of(superPod);
  }

  /** Returns the chips that are reserved, healthy or not. */
  public ChipSet inUse() {
    return wiring.numbering.set(wiring.numbering.all() & ~unassigned);
  }

  /** Returns the machine. */
  public Machine machine() {
    return machine;
  }

  /** Returns the chips that are neither in use nor unhealthy. */
  public ChipSet free() {
    return wiring.numbering.set(freeMask());
  }

  /** Returns the unhealthy chips. */
  public ChipSet unhealthy() {
    return wiring.numbering.set(unhealthy);
  }

  /** Returns the chips whose network port is unhealthy. */
  public ChipSet networkUnhealthy() {
    return wiring.numbering.set(networkUnhealthy);
  }

  /**
   * Returns the best set of the requested size, <b>which may be illegal</b>: ask {@link
   * Machine#isLegal}. This is for callers that would rather warn than refuse.
   *
   * <p>If a legal set is free, the answer is that of {@link Policy#compact}. Otherwise it spans the
   * fewest groups, then has the most whole modules or pairs, then spares the groups with the most
   * free chips. It always holds the must-include chips.
   *
   * @return empty only if too few chips are usable, or the machine lacks a must-include chip
   */
  public Optional<ChipSet> closestSet(Request request) {
    Search search = Search.of(this, request);
    if (search == null) {
      return Optional.empty();
    }
    long legal = CompactPolicy.INSTANCE.choose(search);
    long set = legal != Masks.NONE ? legal : search.checked(ClosestSet.find(search));
    return Optional.of(wiring.numbering.set(set));
  }

  long freeMask() {
    return unassigned & ~unhealthy;
  }

  /** Returns the free chips that a job of this scope can have. */
  long usable(Request.Scope scope) {
    return networkUnhealthy != 0 && usesPorts(scope) && wiring.product.needsHealthyPorts()
        ? freeMask() & ~networkUnhealthy
        : freeMask();
  }

  boolean usesPorts(Request.Scope scope) {
    return scope == Request.Scope.SEVERAL_PODS
        || (scope == Request.Scope.ONE_SUPER_POD_BLOCK && !isInSuperPod());
  }

  boolean isInSuperPod() {
    return superPod != NO_SUPER_POD && wiring.product == Product.A3;
  }

  int healthyCount() {
    return Long.bitCount(wiring.numbering.all() & ~unhealthy);
  }

  /** Returns this node as it would look if no group were known to be damaged. */
  Node ignoringDamage() {
    return new Node(name, superPod, machine, unassigned, unhealthy, networkUnhealthy, 0);
  }

  /** Returns this node as it would look without a NUMA layout. */
  Node ignoringNuma() {
    Machine flat = machine.withNumaNodes(Map.of());
    return new Node(name, superPod, flat, unassigned, unhealthy, networkUnhealthy, inDamagedGroups);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Node node
        && unassigned == node.unassigned
        && unhealthy == node.unhealthy
        && networkUnhealthy == node.networkUnhealthy
        && superPod == node.superPod
        && name.equals(node.name)
        && machine.equals(node.machine);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, superPod, machine, unassigned, unhealthy, networkUnhealthy);
  }

  @Override
  public String toString() {
    return "%s%s: free %s, unhealthy %s, network-unhealthy %s"
        .formatted(
            name.isEmpty() ? machine.name() : name + " (" + machine.name() + ")",
            superPod == NO_SUPER_POD ? "" : " in super pod " + superPod,
            free(),
            unhealthy(),
            networkUnhealthy());
  }
}
