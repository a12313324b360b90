package io.npukit.allocator;

import java.util.Arrays;

/**
 * Arithmetic on masks: sets of one machine's chips, with bits as {@link Numbering} assigns them.
 */
final class Masks {
  /** The outcome of a search that found nothing. No legal set is empty. */
  static final long NONE = 0;

  private Masks() {}

  static boolean within(long part, long whole) {
    return (part & ~whole) == 0;
  }

  /** Returns the {@code count} lowest chips, or all if there are fewer. */
  static long lowest(long chips, int count) {
    long rest = chips;
    for (int taken = 0; taken < count && rest != 0; taken++) {
      rest &= rest - 1;
    }
    return chips & ~rest;
  }

  /** Returns the union of the groups that hold at least one of the chips. */
  static long touched(long[] groups, long chips) {
    long union = 0;
    for (long group : groups) {
      union |= group & allIfAny(group & chips);
    }
    return union;
  }

  /** Returns the union of the groups that lie wholly within the chips. */
  static long whole(long[] groups, long chips) {
    long union = 0;
    for (long group : groups) {
      union |= group & ~allIfAny(group & ~chips);
    }
    return union;
  }

  /** Returns all bits if any is set, and else none, without a branch to mispredict. */
  private static long allIfAny(long bits) {
    return (bits | -bits) >> (Long.SIZE - 1);
  }

  /** Returns the groups that have exactly {@code size} chips. */
  static long[] ofSize(long[] groups, int size) {
    long[] found = new long[groups.length];
    int count = 0;
    for (long group : groups) {
      if (Long.bitCount(group) == size) {
        found[count++] = group;
      }
    }
    return Arrays.copyOf(found, count);
  }
}
