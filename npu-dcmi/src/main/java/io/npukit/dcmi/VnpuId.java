package io.npukit.dcmi;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The number in {@code /dev/vdavinciN}, from 100 to 1123. That excludes 65535, which the driver
 * takes as an order to destroy every vNPU of a chip.
 */
public record VnpuId(int value) implements Comparable<VnpuId> {
  private static final int FIRST = 100;
  private static final int LAST = 1123;
  private static final int IDS_PER_CHIP = 16;

  public VnpuId {
    if (!isValid(value)) {
      throw new IllegalArgumentException(
          "vNPU ID must be " + FIRST + " to " + LAST + ", got " + value);
    }
  }

  /**
   * Returns the IDs that such a chip's vNPUs can have, in ascending order. There are none on 310
   * and 310B, nor above physical ID 63. A chip may run out of cores before it runs out of IDs.
   */
  public static List<VnpuId> slotsOf(PhysicalId chip, Family family) {
    int slots =
        switch (family) {
          case ASCEND_310, ASCEND_310B -> 0;
          case ASCEND_310P -> 8;
          case ASCEND_910, ASCEND_A2, ASCEND_A3 -> IDS_PER_CHIP;
        };
    int first = FIRST + IDS_PER_CHIP * chip.value();
    return IntStream.range(first, first + slots)
        .filter(VnpuId::isValid)
        .mapToObj(VnpuId::new)
        .toList();
  }

  /** Returns whether a vNPU can have this number. */
  public static boolean isValid(int value) {
    return value >= FIRST && value <= LAST;
  }

  @Override
  public int compareTo(VnpuId other) {
    return Integer.compare(value, other.value);
  }
}
