package io.npukit.bridge.dra;

import io.npukit.node.DriverStatus;
import io.npukit.node.NodeSnapshot;
import java.time.Duration;

/** The time for which a start waits for all that there is to know, before it acts on less. */
final class Patience {
  private static final Duration LENGTH = Duration.ofSeconds(15);

  private final long startedNanos = System.nanoTime();

  boolean lasts() {
    return System.nanoTime() - startedNanos < LENGTH.toNanos();
  }

  /** Returns whether a node that has not been surveyed is still expected to be. */
  boolean awaitsDriver(NodeSnapshot node) {
    DriverStatus.Condition driver = node.driver().condition();
    return lasts()
        && (driver == DriverStatus.Condition.STARTING || driver == DriverStatus.Condition.WORKING);
  }
}
