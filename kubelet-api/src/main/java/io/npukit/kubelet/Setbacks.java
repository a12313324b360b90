package io.npukit.kubelet;

import java.time.Duration;

/** The failed attempts at a registration since it last held. Confined to one thread. */
final class Setbacks {
  private final Timing timing;
  private int count;
  private long lastNanos;

  Setbacks(Timing timing) {
    this.timing = timing;
  }

  void add() {
    count = Math.min(count + 1, Short.MAX_VALUE);
    lastNanos = System.nanoTime();
  }

  void clear() {
    count = 0;
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** Returns the pause that the setbacks so far call for. */
  Duration pause() {
    return timing.pauseAfter(count);
  }

  /** Returns what is left of that pause, which is negative once it is over. */
  Duration pauseLeft() {
    return pause().minusNanos(System.nanoTime() - lastNanos);
  }

  /** Returns the pause that one more setback would call for. */
  Duration nextPause() {
    return timing.pauseAfter(count + 1);
  }
}
