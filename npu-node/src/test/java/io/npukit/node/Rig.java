package io.npukit.node;

import io.npukit.dcmi.Chip;
import io.npukit.dcmi.Family;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A machine for the simulation, with the truth of which chips go down together. Most are small,
 * which makes steps cheap and collisions frequent.
 */
enum Rig {
  ATLAS_300I(4, Family.ASCEND_310, 0, "0:0 0:1"),
  ONE_310P(6, Family.ASCEND_310P, 8, "0:0"),
  TWO_310P(6, Family.ASCEND_310P, 8, "0:0 1:1"),
  DUO(4, Family.ASCEND_310P, 8, "0:0 0:0"),
  TWO_DUOS(1, Family.ASCEND_310P, 8, "0:0 0:0 1:1 1:1"),
  /** Chips 2 and 3 of one ring, and chip 4 of the other. */
  PART_OF_910(4, Family.ASCEND_910, 0, "- - 2:0 3:0 4:1"),
  WHOLE_910(1, Family.ASCEND_910, 0, "0:0 1:0 2:0 3:0 4:1 5:1 6:1 7:1"),
  PART_OF_A2(3, Family.ASCEND_A2, 20, "0:0 1:0"),
  PART_OF_A3(2, Family.ASCEND_A3, 0, "0:0 0:0 1:0 2:1");

  final int weight;
  final Family family;

  /** The cores of a chip; 0 where the simulation makes no vNPUs. */
  final int cores;

  private final String layout;

  /** The layout gives {@code card:group} for each physical ID. */
  Rig(int weight, Family family, int cores, String layout) {
    this.weight = weight;
    this.family = family;
    this.cores = cores;
    this.layout = layout;
  }

  static Rig draw(SplittableRandom random) {
    int left = random.nextInt(Arrays.stream(values()).mapToInt(rig -> rig.weight).sum());
    for (Rig rig : values()) {
      left -= rig.weight;
      if (left < 0) {
        return rig;
      }
    }
    throw new IllegalStateException("The weights do not add up");
  }

  List<ModelChip> build() {
    List<ModelChip> chips = new ArrayList<>();
    Map<Integer, Integer> onCard = new HashMap<>();
    String[] places = layout.split(" ", -1);
    for (int id = 0; id < places.length; id++) {
      if (!places[id].equals("-")) {
        int card = places[id].charAt(0) - '0';
        int index = onCard.merge(card, 1, Integer::sum) - 1;
        Chip chip = TestNode.chip(family, id, 10 + card, index, "", 0x30);
        chips.add(new ModelChip(chip, places[id].charAt(2) - '0'));
      }
    }
    return chips;
  }

  /** Two names have the same size, so that a vNPU cannot be told by its cores alone. */
  List<String> templates() {
    return family == Family.ASCEND_A2
        ? List.of("vir05_1c_8g", "vir10_3c_16g", "vir10_4c_16g_m")
        : List.of("vir01", "vir02", "vir04", "vir04_3c");
  }

  static int coresOf(String template) {
    return Integer.parseInt(template, 3, 5, 10);
  }
}
