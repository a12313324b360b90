package io.npukit.allocator;

import org.jspecify.annotations.Nullable;

/** The chips that a job of one pod asks for. Immutable and thread-safe. */
public final class Request {
  private static final ChipSet NO_CHIPS = ChipSet.of();

  private final int count;
  private final ChipSet mustInclude;

  private Request(int count, ChipSet mustInclude) {
    this.count = count;
    this.mustInclude = mustInclude;
  }

  /**
   * Returns a request for exactly {@code count} chips.
   *
   * @throws IllegalArgumentException if the count is below 1
   */
  public static Request of(int count) {
    if (count < 1) {
      throw new IllegalArgumentException("A request must be for 1 chip or more, got " + count);
    }
    return new Request(count, NO_CHIPS);
  }

  /**
   * Returns this request with further chips that the answer must hold, such as those of a pod's
   * init container. They count towards the size, and are taken whether or not they are free or
   * healthy.
   *
   * @throws IllegalArgumentException if that makes more chips than the count
   */
  public Request including(ChipSet mustInclude) {
    ChipSet all = this.mustInclude.union(mustInclude);
    if (all.size() > count) {
      throw new IllegalArgumentException(
          "A request for %s cannot include all of %s. Must-include chips count towards its size."
              .formatted(Words.count(count, "chip"), all));
    }
    return new Request(count, all);
  }

  /** Returns the number of chips, the must-include ones among them. */
  public int count() {
    return count;
  }

  /** Returns the chips that the answer must hold. */
  public ChipSet mustInclude() {
    return mustInclude;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Request request
        && count == request.count
        && mustInclude.equals(request.mustInclude);
  }

  @Override
  public int hashCode() {
    return 31 * count + mustInclude.hashCode();
  }

  @Override
  public String toString() {
    return Words.count(count, "chip") + (mustInclude.isEmpty() ? "" : " including " + mustInclude);
  }
}
