package io.npukit.kube;

import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Supplier;

/**
 * The clock and every interval of one client.
 *
 * @param clock gives dates; intervals run on the monotonic clock
 * @param deadline for a whole request, and the grace after a watch should have ended
 * @param watchLife a watch is asked to last between this and twice this
 * @param watchSilence how long to wait for a watch's answer, and for the next line of a stream that
 *     has given one
 * @param watchRetry how long to poll before a forbidden watch is tried again
 * @param refreshGap the least time between the starts of two lists that callers asked for
 * @param eventWindow the span in which ten Events may be sent
 */
record Timing(
    InstantSource clock,
    Duration credentialCheck,
    Duration deadline,
    Duration watchLife,
    Duration watchSilence,
    Duration watchRetry,
    Duration refreshGap,
    Duration eventWindow,
    Supplier<Backoff> backoff) {
  static Timing standard() {
    return new Timing(
        InstantSource.system(),
        Duration.ofMinutes(1),
        Duration.ofSeconds(15),
        Duration.ofMinutes(5),
        Duration.ofSeconds(150),
        Duration.ofMinutes(10),
        Duration.ofMillis(200),
        Duration.ofMinutes(1),
        Backoff::standard);
  }
}
