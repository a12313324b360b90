package io.npukit.allocator;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of physical chip IDs from 0 to 255, which iterates in ascending order. */
public final class ChipSet implements Iterable<Integer> {
  private static final int ID_LIMIT = 256;
  private static final int WORDS = ID_LIMIT / Long.SIZE;

  private final long word0;
  private final long word1;
  private final long word2;
  private final long word3;

  private ChipSet(long word0, long word1, long word2, long word3) {
    this.word0 = word0;
    this.word1 = word1;
    this.word2 = word2;
    this.word3 = word3;
  }

  /**
   * Returns the set of these IDs; repeats count once.
   *
   * @throws IllegalArgumentException if an ID is outside 0 to 255
   */
  public static ChipSet of(int... ids) {
    long[] words = new long[WORDS];
    for (int id : ids) {
      add(words, id);
    }
    return ofWords(words);
  }

  /**
   * Returns the set of these IDs; repeats count once.
   *
   * @throws IllegalArgumentException if an ID is outside 0 to 255
   */
  public static ChipSet copyOf(Collection<Integer> ids) {
    long[] words = new long[WORDS];
    for (int id : ids) {
      add(words, id);
    }
    return ofWords(words);
  }

  /**
   * Returns the IDs from {@code start} up to, but without, {@code end}.
   *
   * @throws IllegalArgumentException unless {@code 0 <= start <= end <= 256}
   */
  public static ChipSet range(int start, int end) {
    if (start < 0 || start > end || end > ID_LIMIT) {
      throw new IllegalArgumentException(
          "A range of chip IDs needs 0 <= start <= end <= 256, got " + start + " and " + end);
    }
    long[] words = new long[WORDS];
    for (int id = start; id < end; id++) {
      add(words, id);
    }
    return ofWords(words);
  }

  /** Returns the IDs below 64 whose bits are set. */
  static ChipSet ofLowWord(long bits) {
    return new ChipSet(bits, 0, 0, 0);
  }

  private static ChipSet ofWords(long[] words) {
    return new ChipSet(words[0], words[1], words[2], words[3]);
  }

  private static void add(long[] words, int id) {
    if (id < 0 || id >= ID_LIMIT) {
      throw new IllegalArgumentException("A physical chip ID must be 0 to 255, got " + id);
    }
    words[id / Long.SIZE] |= 1L << id;
  }

  /** Returns the number of chips. */
  public int size() {
    return Long.bitCount(word0)
        + Long.bitCount(word1)
        + Long.bitCount(word2)
        + Long.bitCount(word3);
  }

  /** Returns whether there are no chips. */
  public boolean isEmpty() {
    return (word0 | word1 | word2 | word3) == 0;
  }

  /** Returns whether the ID is in this set; one outside 0 to 255 never is. */
  public boolean contains(int id) {
    return id >= 0 && id < ID_LIMIT && (word(id / Long.SIZE) & (1L << id)) != 0;
  }

  /** Returns whether every chip of {@code other} is in this set. */
  public boolean containsAll(ChipSet other) {
    return other.minus(this).isEmpty();
  }

  /** Returns the chips that are in either set. */
  public ChipSet union(ChipSet other) {
    return new ChipSet(
        word0 | other.word0, word1 | other.word1, word2 | other.word2, word3 | other.word3);
  }

  /** Returns the chips of this set that are not in {@code other}. */
  public ChipSet minus(ChipSet other) {
    return new ChipSet(
        word0 & ~other.word0, word1 & ~other.word1, word2 & ~other.word2, word3 & ~other.word3);
  }

  /** Returns the chips that are in both sets. */
  public ChipSet intersect(ChipSet other) {
    return new ChipSet(
        word0 & other.word0, word1 & other.word1, word2 & other.word2, word3 & other.word3);
  }

  /** Returns the IDs in ascending order, as an unmodifiable list. */
  public List<Integer> toList() {
    List<Integer> ids = new ArrayList<>(size());
    for (int index = 0; index < WORDS; index++) {
      for (long rest = word(index); rest != 0; rest &= rest - 1) {
        ids.add(index * Long.SIZE + Long.numberOfTrailingZeros(rest));
      }
    }
    return Collections.unmodifiableList(ids);
  }

  @Override
  public Iterator<Integer> iterator() {
    return toList().iterator();
  }

  long lowWord() {
    return word0;
  }

  private long word(int index) {
    return switch (index) {
      case 0 -> word0;
      case 1 -> word1;
      case 2 -> word2;
      default -> word3;
    };
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChipSet set
        && word0 == set.word0
        && word1 == set.word1
        && word2 == set.word2
        && word3 == set.word3;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(((word3 * 31 + word2) * 31 + word1) * 31 + word0);
  }

  /** Returns the IDs in the form {@code [0, 1, 4]}. */
  @Override
  public String toString() {
    return toList().toString();
  }
}
