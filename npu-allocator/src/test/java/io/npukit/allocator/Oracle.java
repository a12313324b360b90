package io.npukit.allocator;

import io.npukit.allocator.MachineBuilder.Spanning;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The legal sets of a small machine, stated on plain lists of IDs and sharing no code with the
 * rules under test. Subsets are numbered: bit i stands for the i-th lowest ID.
 */
final class Oracle {
  final Machine machine;
  final int chipCount;
  final int subsetCount;
  private final List<Integer> ids;
  private final boolean[] legal;
  private final ChipSet[] sets;
  private final Map<ChipSet, Integer> numbers = new HashMap<>();

  private Oracle(Machine machine, Predicate<List<Integer>> rule) {
    this.machine = machine;
    ids = machine.chips().toList();
    chipCount = ids.size();
    subsetCount = 1 << chipCount;
    legal = new boolean[subsetCount];
    sets = new ChipSet[subsetCount];
    for (int subset = 0; subset < subsetCount; subset++) {
      List<Integer> members = new ArrayList<>();
      for (int bit = 0; bit < chipCount; bit++) {
        if ((subset & (1 << bit)) != 0) {
          members.add(ids.get(bit));
        }
      }
      legal[subset] = !members.isEmpty() && rule.test(members);
      sets[subset] = ChipSet.copyOf(members);
      numbers.put(sets[subset], subset);
    }
  }

  static Oracle named(String name) {
    return new Oracle(
        Machine.named(name),
        switch (name) {
          case "910-8", "910-4" -> Oracle::legalOn910;
          case "300T-2", "A2-8" -> set -> true;
          case "A2-16" -> Oracle::legalOnBox16;
          case "A3-16" -> Oracle::legalOnA3;
          case "300I-16" -> set -> set.size() > 4 || spanned(set, 4) == 1;
          case "300I-Duo-8" -> set -> spanned(set, 2) == (set.size() + 1) / 2;
          default -> throw new AssertionError("No oracle for " + name);
        });
  }

  /** Machines with lost chips, sparse IDs, and cards that do not follow the IDs. */
  static Stream<Oracle> irregular() {
    return Stream.of(
        new Oracle(Machine.ascend910(ChipSet.of(0, 1, 3, 4, 5, 6, 7)), Oracle::legalOn910),
        new Oracle(Machine.ascend910(ChipSet.of(10, 12, 14, 16)), Oracle::legalOn910),
        new Oracle(Machine.ascend910(ChipSet.range(60, 68)), Oracle::legalOn910),
        new Oracle(Machine.a3(ChipSet.of(1, 2, 3, 4, 7, 8, 9, 255)), Oracle::legalOnA3),
        new Oracle(
            Machine.a2Box16(ChipSet.of(0, 1, 3, 4, 5, 6, 8, 9, 10, 11, 12, 14)),
            Oracle::legalOnBox16),
        new Oracle(Machine.a2(ChipSet.of(0, 1, 3, 4, 200)), set -> true),
        new Oracle(Machine.independent(ChipSet.of(10, 12, 14, 16)), set -> true),
        atlas300I(ChipSet.of(3, 4, 5, 6), ChipSet.of(0, 9, 130), ChipSet.of(2)),
        atlas300I(ChipSet.of(0, 1, 2), ChipSet.of(4, 6), ChipSet.of(8, 9, 11)),
        duo(ChipSet.of(1, 2), ChipSet.of(0, 7), ChipSet.of(64, 200)),
        duo(ChipSet.of(0), ChipSet.of(1, 2), ChipSet.of(3), ChipSet.of(4, 5), ChipSet.of(8, 9)),
        duo(ChipSet.of(0), ChipSet.of(2), ChipSet.of(4)),
        new Oracle(Machine.named("300T-8"), set -> true),
        new Oracle(Machine.named("310P-5"), set -> true),
        new Oracle(Machine.named("300I-8"), set -> set.size() > 4 || spanned(set, 4) == 1),
        new Oracle(Machine.named("300I-Duo-10"), set -> spanned(set, 2) == (set.size() + 1) / 2),
        custom(Spanning.NEVER, List.of(2, 5), ChipSet.of(0, 2, 4, 6, 8), ChipSet.of(1, 3, 99)),
        custom(
            Spanning.ANY_CHIPS,
            List.of(1, 3),
            ChipSet.of(5, 6, 7),
            ChipSet.of(0),
            ChipSet.of(1, 2, 3, 4)),
        custom(
            Spanning.WHOLE_GROUPS,
            List.of(1, 2),
            ChipSet.of(0, 3, 6),
            ChipSet.of(1, 4, 7),
            ChipSet.of(2, 5, 200)));
  }

  private static Oracle custom(Spanning spanning, List<Integer> sizes, ChipSet... groups) {
    MachineBuilder builder = Machine.builder(spanning.name()).spanning(spanning);
    sizes.forEach(builder::sizesWithinGroup);
    Stream.of(groups).forEach(builder::group);
    List<List<Integer>> lists = Stream.of(groups).map(ChipSet::toList).toList();
    return new Oracle(
        builder.build(),
        set -> {
          if (lists.stream().anyMatch(group -> group.size() >= set.size())) {
            return sizes.contains(set.size())
                && lists.stream().anyMatch(group -> group.containsAll(set));
          }
          return spanning == Spanning.ANY_CHIPS
              || (spanning == Spanning.WHOLE_GROUPS
                  && lists.stream()
                      .allMatch(
                          group -> set.containsAll(group) || Collections.disjoint(set, group)));
        });
  }

  /** Returns the oracle for a pod of a multi-pod job. */
  Oracle amongPods() {
    return new Oracle(
        machine,
        set -> {
          if (isA("A2-16") && set.size() > 8) {
            return 2 * set.stream().filter(id -> id < 8).count() == set.size();
          }
          return !(isA("A3-") && set.size() == 1) && legal[subset(ChipSet.copyOf(set))];
        });
  }

  boolean isA(String... prefixes) {
    return Stream.of(prefixes).anyMatch(machine.name()::startsWith);
  }

  /** Returns the free chips of a node of this machine that a pod can use. */
  int usable(Node node, boolean usesNetwork) {
    boolean portsCount = usesNetwork && !isA("300", "310P", "cards");
    return subset(portsCount ? node.free().minus(node.networkUnhealthy()) : node.free());
  }

  /** Returns the most legal sets of this size that the pool holds at once, by trying them all. */
  int mostSets(int pool, int size, Map<Integer, Integer> known) {
    if (Integer.bitCount(pool) < size) {
      return 0;
    }
    if (!known.containsKey(pool)) {
      int lowest = Integer.lowestOneBit(pool);
      int most = mostSets(pool & ~lowest, size, known);
      for (int set : candidates(pool, lowest, size)) {
        most = legal[set] ? Math.max(most, 1 + mostSets(pool & ~set, size, known)) : most;
      }
      known.put(pool, most);
    }
    return known.get(pool);
  }

  /** Returns a subset that lacks anything from no chip to most of them. */
  int randomSubset(Random random) {
    return IntStream.generate(() -> ~(1 << random.nextInt(chipCount)))
        .limit(random.nextInt(chipCount + 1))
        .reduce(subsetCount - 1, (left, right) -> left & right);
  }

  static Stream<Oracle> all() {
    return Stream.concat(Machine.names().stream().map(Oracle::named), irregular());
  }

  private static Oracle atlas300I(ChipSet... cards) {
    return new Oracle(
        Machine.atlas300I(List.of(cards)),
        set ->
            Stream.of(cards).allMatch(card -> card.size() < set.size())
                || Stream.of(cards).anyMatch(card -> card.toList().containsAll(set)));
  }

  private static Oracle duo(ChipSet... cards) {
    return new Oracle(
        Machine.atlas300IDuo(List.of(cards)),
        set ->
            Stream.of(cards)
                    .map(ChipSet::toList)
                    .filter(card -> !Collections.disjoint(card, set) && !set.containsAll(card))
                    .count()
                <= 1);
  }

  private static boolean legalOn910(List<Integer> set) {
    return set.size() == 8
        ? spanned(set, 4) == 2
        : List.of(1, 2, 4).contains(set.size()) && spanned(set, 4) == 1;
  }

  private static boolean legalOnBox16(List<Integer> set) {
    return set.size() <= 8
        ? spanned(set, 8) == 1
        : set.stream().allMatch(id -> set.contains((id + 8) % 16));
  }

  private static boolean legalOnA3(List<Integer> set) {
    return set.size() == 1 || 2 * spanned(set, 2) == set.size();
  }

  private static long spanned(List<Integer> set, int groupSize) {
    return set.stream().map(id -> id / groupSize).distinct().count();
  }

  boolean isLegal(int subset) {
    return legal[subset];
  }

  ChipSet chips(int subset) {
    return sets[subset];
  }

  int subset(ChipSet chips) {
    return numbers.get(chips);
  }

  /** Returns every subset of the pool that has this size and the required chips, legal or not. */
  List<Integer> candidates(int pool, int required, int size) {
    List<Integer> found = new ArrayList<>();
    int optional = pool & ~required;
    for (int extra = optional; ; extra = (extra - 1) & optional) {
      if (Integer.bitCount(extra | required) == size) {
        found.add(extra | required);
      }
      if (extra == 0) {
        return found;
      }
    }
  }

  /** Returns for each pool the sizes of its legal subsets: bit n is set if one has n chips. */
  int[] fittingSizes() {
    int[] sizes = new int[subsetCount];
    for (int pool = 1; pool < subsetCount; pool++) {
      sizes[pool] = legal[pool] ? 1 << Integer.bitCount(pool) : 0;
      for (int bit = 0; bit < chipCount; bit++) {
        sizes[pool] |= sizes[pool & ~(1 << bit)];
      }
    }
    return sizes;
  }

  /** Returns a node with the given free chips, and random faults and NUMA layout. */
  Node randomNode(int free, Random random) {
    Map<Integer, Integer> numa = new HashMap<>();
    ids.forEach(id -> numa.put(id, random.nextInt(4) - 1));
    int unhealthy = random.nextInt(subsetCount) & ~free;
    return Node.of(machine.withNumaNodes(numa), chips(free | (unhealthy & random.nextInt())))
        .withUnhealthy(chips(unhealthy))
        .withNetworkUnhealthy(chips(random.nextInt(subsetCount)));
  }

  @Override
  public String toString() {
    return machine.toString();
  }
}
