package io.npukit.kubelet;

import java.time.Duration;

/**
 * The pace of registration.
 *
 * @param backstop between looks at the sockets when no event comes
 * @param poll between looks for what no event announces, such as the death of a rival
 * @param streamPatience from an accepted registration to the stream; a kubelet dials for 10 s
 * @param firstRetry the first pause between attempts, which then doubles
 * @param longestRetry the longest pause. A stream that lasts this long ends the back-off
 */
record Timing(
    Duration backstop,
    Duration poll,
    Duration streamPatience,
    Duration firstRetry,
    Duration longestRetry) {
  static final Timing STANDARD =
      new Timing(
          Duration.ofSeconds(5),
          Duration.ofSeconds(1),
          Duration.ofSeconds(15),
          Duration.ofMillis(20),
          Duration.ofSeconds(5));

  /** Returns the pause after so many setbacks in a row. The first costs no time. */
  Duration pauseAfter(int setbacks) {
    if (setbacks <= 1) {
      return Duration.ZERO;
    }
    Duration doubled = firstRetry.multipliedBy(1L << Math.min(setbacks - 2, 20));
    return doubled.compareTo(longestRetry) < 0 ? doubled : longestRetry;
  }
}
