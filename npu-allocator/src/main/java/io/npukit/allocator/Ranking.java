package io.npukit.allocator;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Orders nodes by score. A key holds a node's score above its index, and the lowest is best. */
final class Ranking {
  private static final int DIGIT_BITS = 8;
  private static final int DIGITS = 1 << DIGIT_BITS;

  private Ranking() {}

  static long key(long score, int index) {
    return (~score << Integer.SIZE) | index;
  }

  static int index(long key) {
    return (int) key;
  }

  static List<Node> rank(Policy policy, Collection<Node> nodes, Request request) {
    Object[] given = nodes.toArray();
    long[] keys = new long[given.length];
    int count = 0;
    for (int index = 0; index < given.length; index++) {
      long score = policy.rate((Node) given[index], request);
      if (score != Policy.REFUSED) {
        keys[count++] = key(score, index);
      }
    }
    long[] sorted = sortByScore(keys, count);
    Node[] ranked = new Node[count];
    for (int place = 0; place < count; place++) {
      ranked[place] = (Node) given[index(sorted[place])];
    }
    return Collections.unmodifiableList(Arrays.asList(ranked));
  }

  /** A radix sort: stable and linear. It skips the bits in which all scores agree. */
  private static long[] sortByScore(long[] keys, int count) {
    long differing = 0;
    for (int index = 1; index < count; index++) {
      differing |= keys[index] ^ keys[0];
    }
    differing &= -1L << Integer.SIZE;
    long[] from = keys;
    long[] to = new long[count];
    while (differing != 0) {
      int shift = Long.numberOfTrailingZeros(differing);
      differing &= ~((DIGITS - 1L) << shift);
      distribute(from, to, count, shift);
      long[] emptied = from;
      from = to;
      to = emptied;
    }
    return from;
  }

  private static void distribute(long[] from, long[] to, int count, int shift) {
    int[] starts = new int[DIGITS + 1];
    for (int index = 0; index < count; index++) {
      starts[digit(from[index], shift) + 1]++;
    }
    for (int digit = 1; digit < DIGITS; digit++) {
      starts[digit] += starts[digit - 1];
    }
    for (int index = 0; index < count; index++) {
      to[starts[digit(from[index], shift)]++] = from[index];
    }
  }

  /** Flips the sign bit, so that negative keys come first. */
  private static int digit(long key, int shift) {
    return (int) ((key ^ Long.MIN_VALUE) >>> shift) & (DIGITS - 1);
  }
}
