package io.npukit.allocator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All that differs between products: how chips are grouped, and the rule for each size. */
enum Product {
  ASCEND_910("910", "ring", 4, true, "HCCS within a ring, PCIe between rings"),
  TRAINING_CARDS("300T", "card", 1, false, "one chip per card, PCIe between cards"),
  A2("A2", "mesh", 256, true, "HCCS between all chips"),
  A2_BOX16("A2", "ring", 8, true, "HCCS within a ring, a PCIe switch for each pair (i, i+8)"),
  A3("A3", "module", 2, true, "SIO within a module, switched HCCS between modules"),
  ATLAS_300I("300I", "card", 4, false, "up to four chips per card, no links between cards"),
  ATLAS_300I_DUO("300I-Duo", "card", 2, true, "HCCS within a card, PCIe between cards"),
  INFERENCE_CARDS("310P", "card", 1, false, "one chip per card, PCIe between cards"),
  INDEPENDENT("cards", "card", 1, false, "one chip per card, PCIe between cards"),
  /** Its name and rules are in a {@link CustomRules}. */
  CUSTOM("custom", "group", 64, true, "direct links within a group");

  private final String family;

  /** What a group is called. */
  final String groupNoun;

  /** The most chips that a group can hold. */
  final int groupSize;

  /** Whether the chips of a group have direct links. */
  final boolean linked;

  /** The links, in words. */
  final String links;

  Product(String family, String groupNoun, int groupSize, boolean linked, String links) {
    this.family = family;
    this.groupNoun = groupNoun;
    this.groupSize = groupSize;
    this.linked = linked;
    this.links = links;
  }

  String machineName(int chipCount) {
    // A Box16 that has lost chips must not take the name of the 8-chip server.
    return family + "-" + (this == A2_BOX16 ? 16 : chipCount);
  }

  /** Returns whether a job that uses the network must do without chips whose port is unhealthy. */
  boolean needsHealthyPorts() {
    return this == ASCEND_910 || this == A2 || this == A2_BOX16 || this == A3 || this == CUSTOM;
  }

  /** Returns whether two pods of one job can work together on one node. */
  boolean sharesNodes() {
    return this != ASCEND_910 && this != TRAINING_CARDS && this != A3;
  }

  /** Returns the rule for a pod of a multi-pod job, given that for a lone pod of the same size. */
  @Nullable Rule ruleAmongPods(int size, long[] groups, @Nullable Rule alone) {
    if (this == A3 && size == 1) {
      return null;
    }
    boolean split = this == A2_BOX16 && size > 8 && alone != null && groups.length == 2;
    return split ? new EvenSplit(groups[0], groups[1]) : alone;
  }

  /** Returns the groups of a product whose wiring follows from the IDs. */
  List<ChipSet> groupsById(ChipSet chips) {
    Map<Integer, ChipSet> groups = new TreeMap<>();
    for (int id : chips) {
      int group = id / groupSize;
      groups.put(group, groups.getOrDefault(group, ChipSet.of()).union(ChipSet.of(id)));
    }
    return List.copyOf(groups.values());
  }

  /** Returns the pairs that cut across groups and have both their chips. */
  List<ChipSet> pairs(ChipSet chips) {
    List<ChipSet> pairs = new ArrayList<>();
    if (this == A2_BOX16) {
      for (int id : chips) {
        if (id % 16 < 8 && chips.contains(id + 8)) {
          pairs.add(ChipSet.of(id, id + 8));
        }
      }
    }
    return pairs;
  }

  /** Returns the rule for sets of {@code size} chips, or null if the product allows none. */
  @Nullable Rule rule(int size, long[] groups, long[] pairs, int largestGroup) {
    return switch (this) {
      case TRAINING_CARDS, A2, INFERENCE_CARDS, INDEPENDENT, CUSTOM -> new AnyChips();
      case ASCEND_910 ->
          switch (size) {
            case 1 -> new OneGroup(Fit.EVEN_REMAINDER, Fit.EVEN_REMAINDER);
            case 2, 4 -> new OneGroup(Fit.EVEN_REMAINDER, Fit.TIGHTEST);
            case 8 -> new WholeUnits(groups, 4, "ring");
            default -> null;
          };
      case A2_BOX16 -> {
        if (size <= 8) {
          yield new OneGroup(Fit.TIGHTEST, Fit.TIGHTEST);
        }
        yield size <= 16 && size % 2 == 0 ? new WholeUnits(pairs, 2, "pair") : null;
      }
      case A3 -> {
        if (size == 1) {
          yield new OneGroup(Fit.TIGHTEST, Fit.TIGHTEST);
        }
        yield size % 2 == 0 ? new WholeUnits(groups, 2, "module") : null;
      }
      case ATLAS_300I ->
          size > largestGroup
              ? new AcrossCards()
              : new OneGroup(size == 1 ? Fit.EVEN_REMAINDER : Fit.TIGHTEST, Fit.TIGHTEST);
      case ATLAS_300I_DUO ->
          size == 1 ? new OneGroup(Fit.TIGHTEST, Fit.TIGHTEST) : new WholeCards(groups);
    };
  }
}
