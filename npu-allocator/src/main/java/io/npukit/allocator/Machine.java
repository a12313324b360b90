package io.npukit.allocator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The chips of one server, their wiring, and so the sets of them that one pod may have. Immutable
 * and thread-safe: build one for each kind of server and share it between {@link Node}s.
 *
 * <p>IDs may be sparse, and a machine may be empty. Every factory throws {@link
 * IllegalArgumentException} for more than 64 chips.
 */
public final class Machine {
  private static final List<String> NAMES =
      List.of("910-8", "910-4", "300T-2", "A2-8", "A2-16", "A3-16", "300I-16", "300I-Duo-8");

  final Wiring wiring;

  /** The chips of each NUMA node, lowest chip first; those without one count as a further node. */
  final long[] numaNodes;

  private final List<ChipSet> groups;

  private Machine(Wiring wiring, List<ChipSet> groups, long[] numaNodes) {
    this.wiring = wiring;
    this.groups = groups;
    this.numaNodes = numaNodes;
  }

  /** Returns the names of the eight standard machines. */
  public static List<String> names() {
    return NAMES;
  }

  /**
   * Returns a standard machine, with IDs from 0 and no NUMA layout. Letter case is ignored.
   *
   * <p>The name is {@code 910-8}, {@code 910-4}, {@code A2-8}, {@code A2-16}, {@code A3-16}, or a
   * server with N chips on cards: {@code 300T-N}, {@code 300I-N} (four chips a card), {@code
   * 300I-Duo-N} (two) or {@code 310P-N} (one, as on the Atlas 300I Pro).
   *
   * @throws IllegalArgumentException if the name has none of these forms, or N is over 64 or makes
   *     no whole number of cards
   */
  public static Machine named(String name) {
    return MachineNames.parse(name);
  }

  /** Starts the description of a caller's own topology, which gets the given {@link #name}. */
  public static MachineBuilder builder(String name) {
    return new MachineBuilder(name);
  }

  /**
   * Returns an Atlas 800 training server. A chip's ring is its ID divided by 4. A pod gets 1, 2 or
   * 4 chips of one ring, or two whole rings.
   */
  public static Machine ascend910(ChipSet chips) {
    return byId(Product.ASCEND_910, chips);
  }

  /** Returns a server with Atlas 300T cards of one chip each. Any set is legal. */
  public static Machine trainingCards(ChipSet chips) {
    return byId(Product.TRAINING_CARDS, chips);
  }

  /** Returns an A2 (910B) server whose chips form one mesh. Any set is legal. */
  public static Machine a2(ChipSet chips) {
    return byId(Product.A2, chips);
  }

  /**
   * Returns an A2 Box16. A chip's ring is its ID divided by 8. A pod gets up to 8 chips of one
   * ring, or 5 to 8 pairs (i, i+8).
   */
  public static Machine a2Box16(ChipSet chips) {
    return byId(Product.A2_BOX16, chips);
  }

  /**
   * Returns an A3 node. Each die is a chip, and its module is its ID divided by 2. A pod gets one
   * die or whole modules; a die whose partner is missing can only be used alone.
   */
  public static Machine a3(ChipSet chips) {
    return byId(Product.A3, chips);
  }

  /**
   * Returns a server with Atlas 300I cards. A pod that the largest card could hold gets chips of
   * one card; a larger pod gets any chips.
   *
   * @param cards the chips of each card, as the driver reports them; empty cards are dropped
   * @throws IllegalArgumentException if a card has over 4 chips or a chip is on two cards
   */
  public static Machine atlas300I(List<ChipSet> cards) {
    return ofGroups(Product.ATLAS_300I, cards, null);
  }

  /**
   * Returns a server with Atlas 300I Duo cards, and perhaps single-chip cards. A pod gets whole
   * cards and at most one chip more. A card that is listed with one chip counts as whole.
   *
   * @param cards the chips of each card, as the driver reports them; empty cards are dropped
   * @throws IllegalArgumentException if a card has over 2 chips or a chip is on two cards
   */
  public static Machine atlas300IDuo(List<ChipSet> cards) {
    return ofGroups(Product.ATLAS_300I_DUO, cards, null);
  }

  /** Returns a server with single-chip cards. Any set is legal. */
  public static Machine independent(ChipSet chips) {
    return byId(Product.INDEPENDENT, chips);
  }

  static Machine byId(Product product, ChipSet chips) {
    return create(new Wiring(product, chips, product.groupsById(chips), null));
  }

  static Machine ofGroups(Product product, List<ChipSet> groups, @Nullable CustomRules custom) {
    ChipSet chips = ChipSet.of();
    Map<Integer, ChipSet> byLowestId = new TreeMap<>();
    for (ChipSet group : groups) {
      if (group.size() > product.groupSize) {
        throw new IllegalArgumentException(
            "A %s of this product has at most %s chips, got %s"
                .formatted(product.groupNoun, product.groupSize, group));
      }
      ChipSet repeated = chips.intersect(group);
      if (!repeated.isEmpty()) {
        throw new IllegalArgumentException(
            "Chips %s are %s. List each chip once."
                .formatted(repeated, custom == null ? "on two cards" : "in two groups"));
      }
      if (!group.isEmpty()) {
        byLowestId.put(group.iterator().next(), group);
        chips = chips.union(group);
      }
    }
    return create(new Wiring(product, chips, List.copyOf(byLowestId.values()), custom));
  }

  private static Machine create(Wiring wiring) {
    List<ChipSet> groups = new ArrayList<>();
    for (long group : wiring.groups) {
      groups.add(wiring.numbering.set(group));
    }
    return new Machine(wiring, List.copyOf(groups), numaMasks(wiring.numbering, Map.of()));
  }

  /**
   * Returns this machine with the given NUMA layout in place of its own. The layout only breaks the
   * ties of {@link Policy#compact}; it never changes what is legal.
   *
   * @param nodeByChip the NUMA node of each physical ID; a chip that is absent, or whose node is
   *     negative as in sysfs, has no affinity
   * @throws IllegalArgumentException if a key is not a chip of this machine
   */
  public Machine withNumaNodes(Map<Integer, Integer> nodeByChip) {
    checkedMask("NUMA", ChipSet.copyOf(nodeByChip.keySet()));
    return new Machine(wiring, groups, numaMasks(wiring.numbering, nodeByChip));
  }

  private static long[] numaMasks(Numbering numbering, Map<Integer, Integer> nodeByChip) {
    List<Integer> seen = new ArrayList<>();
    long[] masks = new long[Long.SIZE];
    for (int id : numbering.chips()) {
      int node = Math.max(-1, nodeByChip.getOrDefault(id, -1));
      if (!seen.contains(node)) {
        seen.add(node);
      }
      masks[seen.indexOf(node)] |= numbering.mask(ChipSet.of(id));
    }
    return Arrays.copyOf(masks, seen.size());
  }

  /** Returns a name for people: the product and, but for a Box16, its count of chips. */
  public String name() {
    return wiring.custom != null
        ? wiring.custom.name()
        : wiring.product.machineName(chips().size());
  }

  /** Returns all chips. */
  public ChipSet chips() {
    return wiring.numbering.chips();
  }

  /** Returns the rings, modules or cards, in order of their lowest ID. Each chip is in one. */
  public List<ChipSet> groups() {
    return groups;
  }

  /**
   * Returns whether a job of one pod may have exactly this set; not if it is empty or has foreign
   * chips.
   */
  public boolean isLegal(ChipSet set) {
    return chips().containsAll(set) && wiring.allows(wiring.numbering.mask(set));
  }

  /** Returns the mask of a caller's set, whose {@code role} an error names. */
  long checkedMask(String role, ChipSet set) {
    if (!chips().containsAll(set)) {
      throw new IllegalArgumentException(
          "The %s chips %s are not in this %s, which has %s. Use physical IDs."
              .formatted(role, set.minus(chips()), name(), chips()));
    }
    return wiring.numbering.mask(set);
  }

  /**
   * Machines are equal if they have the same product or rules, groups and sets of chips that share
   * a CPU.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Machine machine
        && wiring.product == machine.wiring.product
        && Objects.equals(wiring.custom, machine.wiring.custom)
        && groups.equals(machine.groups)
        && Arrays.equals(numaNodes, machine.numaNodes);
  }

  @Override
  public int hashCode() {
    return Objects.hash(wiring.product, groups, Arrays.hashCode(numaNodes));
  }

  @Override
  public String toString() {
    return name() + " " + groups;
  }
}
