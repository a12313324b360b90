package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;

/**
 * The HBM rule. A multi-bit memory error makes the cores report bus errors too. Where the memory
 * error has a duration rule, those wait a moment for it, and are then taken for its echo.
 *
 * @param held how many occurrences of the bus error are waiting
 * @param dropped whether the active bus error is an echo
 */
record Echo(int held, boolean dropped) {
  static final Echo NONE = new Echo(0, false);
  static final Echo DROPPED = new Echo(0, true);

  static final FaultCode MEMORY_ERROR = new FaultCode(0x80E01801L);
  static final Duration WINDOW = Duration.ofSeconds(5);

  private static final Set<FaultCode> BUS_ERRORS =
      Set.of(new FaultCode(0x80C98009L), new FaultCode(0x80CB8009L));

  static boolean concerns(FaultPolicy policy, FaultCode code) {
    return BUS_ERRORS.contains(code) && policy.durationRule(MEMORY_ERROR).isPresent();
  }

  static boolean areClose(Instant one, Instant other) {
    return Duration.between(one, other).abs().compareTo(WINDOW) < 0;
  }

  boolean suppresses() {
    return held > 0 || dropped;
  }

  Echo withOneMore() {
    return new Echo(Math.min(held + 1, CustomizationFile.MOST_TIMES), false);
  }
}
