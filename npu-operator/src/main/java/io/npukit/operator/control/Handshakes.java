package io.npukit.operator.control;

import io.npukit.operator.decide.NodeFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells a running HAMi from the annotations that it leaves behind. Their time has no zone, so only
 * a change says anything. Thread-safe.
 */
final class Handshakes {
  /** HAMi shakes hands every 30 seconds. */
  private static final Duration SILENCE = Duration.ofMinutes(5);

  private record Seen(String handshake, Instant since) {}

  private final Map<String, Seen> seen = new ConcurrentHashMap<>();

  /**
   * Tells whether HAMi may be running on a node.
   *
   * @param knownStale the handshake that was found silent before, which spares a restart the wait
   */
  boolean isLive(NodeFacts node, String knownStale, Instant now) {
    String handshake = node.hamiHandshake();
    if (handshake.isEmpty() || handshake.equals(knownStale)) {
      seen.remove(node.name());
      return false;
    }
    Seen latest =
        seen.merge(
            node.name(),
            new Seen(handshake, now),
            (old, fresh) -> old.handshake().equals(handshake) ? old : fresh);
    return now.isBefore(latest.since().plus(SILENCE));
  }

  void forget(String node) {
    seen.remove(node);
  }
}
