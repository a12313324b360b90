package io.npukit.kube;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** The time in which a token or a client certificate is good. */
record Validity(String what, Optional<Instant> start, Instant end) {
  private static final Duration LONGEST_NOTICE = Duration.ofDays(30);

  // The kubelet renews a token with a fifth of its life left, and a certificate with a tenth.
  private static final int LIFE_PER_NOTICE = 12;

  boolean isOver(Instant now) {
    return !now.isBefore(end);
  }

  /** Without a start, the life counts from {@code firstSeen}. */
  boolean needsWarning(Instant firstSeen, Instant now) {
    Duration share = Duration.between(start.orElse(firstSeen), end).dividedBy(LIFE_PER_NOTICE);
    Duration notice = share.compareTo(LONGEST_NOTICE) < 0 ? share : LONGEST_NOTICE;
    return isOver(now) || !now.isBefore(end.minus(notice));
  }
}
