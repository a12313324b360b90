package io.npukit.allocator;

import java.util.List;

/** Gives a machine's chips the bits of a {@code long}, in ascending order of physical ID. */
final class Numbering {
  private final ChipSet chips;
  private final int[] idByBit;
  private final long all;

  /** Whether the IDs are 0 to n-1, so that each is its own bit. */
  private final boolean dense;

  Numbering(ChipSet chips) {
    if (chips.size() > Long.SIZE) {
      throw new IllegalArgumentException("A machine has at most 64 chips, got " + chips.size());
    }
    this.chips = chips;
    List<Integer> ids = chips.toList();
    idByBit = new int[ids.size()];
    for (int bit = 0; bit < idByBit.length; bit++) {
      idByBit[bit] = ids.get(bit);
    }
    all = Masks.lowest(-1L, idByBit.length);
    dense = chips.lowWord() == all;
  }

  ChipSet chips() {
    return chips;
  }

  long all() {
    return all;
  }

  /** Returns the mask of the set, leaving out chips that the machine lacks. */
  long mask(ChipSet set) {
    if (dense) {
      return set.lowWord() & all;
    }
    long mask = 0;
    for (int bit = 0; bit < idByBit.length; bit++) {
      if (set.contains(idByBit[bit])) {
        mask |= 1L << bit;
      }
    }
    return mask;
  }

  long[] masks(List<ChipSet> sets) {
    long[] masks = new long[sets.size()];
    for (int index = 0; index < masks.length; index++) {
      masks[index] = mask(sets.get(index));
    }
    return masks;
  }

  ChipSet set(long mask) {
    if (dense) {
      return ChipSet.ofLowWord(mask);
    }
    int[] ids = new int[Long.bitCount(mask)];
    int count = 0;
    for (long rest = mask; rest != 0; rest &= rest - 1) {
      ids[count++] = idByBit[Long.numberOfTrailingZeros(rest)];
    }
    return ChipSet.of(ids);
  }
}
