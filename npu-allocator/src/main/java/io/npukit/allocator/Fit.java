package io.npukit.allocator;

/** An order of groups by how many free chips a job would leave in them. */
enum Fit {
  /** The fewest first. */
  TIGHTEST,
  /** An exact fit, then the even remainders, then the odd ones. */
  EVEN_REMAINDER;

  /** Returns a cost below 128; the lowest wins. */
  int cost(int remainder) {
    return this == EVEN_REMAINDER && remainder % 2 == 1 ? Long.SIZE + remainder : remainder;
  }
}
