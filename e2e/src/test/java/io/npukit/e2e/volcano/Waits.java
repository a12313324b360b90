package io.npukit.e2e.volcano;

import io.npukit.e2e.plugin.Rig;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what a program does in the background. */
public final class Waits {
  private Waits() {}

  public static ConditionFactory atMost(Duration limit) {
    return Awaitility.await()
        .atMost(limit)
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .pollInSameThread()
        .dontCatchUncaughtExceptions();
  }

  static void eventually(ThrowingRunnable assertion) {
    atMost(Rig.PATIENCE).untilAsserted(assertion);
  }
}
