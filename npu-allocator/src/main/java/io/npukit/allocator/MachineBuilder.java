package io.npukit.allocator;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Describes a topology that the library does not know. Not thread-safe.
 *
 * <pre>{@code
 * Machine machine =
 *     Machine.builder("two-boards")
 *         .group(ChipSet.range(0, 6))
 *         .group(ChipSet.range(6, 12))
 *         .sizesWithinGroup(1, 2, 3, 6)
 *         .spanning(MachineBuilder.Spanning.WHOLE_GROUPS)
 *         .build();
 * }</pre>
 *
 * <p>A pod that the largest group could hold gets chips of one group. On such a machine the pods of
 * a multi-pod job need healthy network ports, and may share a node.
 */
public final class MachineBuilder {
  /** What a pod may have if it is larger than every group. */
  public enum Spanning {
    /** Nothing: it is refused. This is the default. */
    NEVER,
    /** Whole groups. All groups must be of one size. */
    WHOLE_GROUPS,
    /** Any chips. */
    ANY_CHIPS
  }

  private final String name;
  private final List<ChipSet> groups = new ArrayList<>();
  private final SortedSet<Integer> sizes = new TreeSet<>();
  private Spanning spanning = Spanning.NEVER;

  MachineBuilder(String name) {
    this.name = Objects.requireNonNull(name, "name");
  }

  /** Adds a group of closely linked chips, such as a ring or a card. An empty one is dropped. */
  public MachineBuilder group(ChipSet chips) {
    if (!chips.isEmpty()) {
      groups.add(chips);
    }
    return this;
  }

  /** Adds to the sizes that a pod may have within one group. If none is given, it may have any. */
  public MachineBuilder sizesWithinGroup(int... legalSizes) {
    for (int size : legalSizes) {
      sizes.add(size);
    }
    return this;
  }

  /** Sets what a pod may have if it is larger than every group. */
  public MachineBuilder spanning(Spanning rule) {
    spanning = Objects.requireNonNull(rule, "rule");
    return this;
  }

  /**
   * Returns the machine.
   *
   * @throws IllegalArgumentException if there is no group, a chip is in two, there are over 64
   *     chips, a size fits no group, or whole groups are asked for and their sizes differ
   */
  public Machine build() {
    if (groups.isEmpty()) {
      throw new IllegalArgumentException("The machine " + name + " has no chips. Add a group.");
    }
    int largest = groups.stream().mapToInt(ChipSet::size).max().orElseThrow();
    if (!sizes.isEmpty() && (sizes.first() < 1 || sizes.last() > largest)) {
      throw new IllegalArgumentException(
          "Sizes within a group must be 1 to %s, got %s. Allow larger pods with spanning()."
              .formatted(largest, sizes));
    }
    if (spanning == Spanning.WHOLE_GROUPS
        && groups.stream().anyMatch(group -> group.size() != largest)) {
      throw new IllegalArgumentException(
          "Whole groups must be of one size, got %s. List a lost chip too, and mark it unhealthy."
              .formatted(groups));
    }
    Set<Integer> legal =
        Set.copyOf(sizes.isEmpty() ? ChipSet.range(1, Math.min(largest, 64) + 1).toList() : sizes);
    return Machine.ofGroups(Product.CUSTOM, groups, new CustomRules(name, legal, spanning));
  }
}
