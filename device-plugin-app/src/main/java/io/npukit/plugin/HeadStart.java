package io.npukit.plugin;

import java.util.function.BooleanSupplier;

/** Loading code takes a core for a while, and after a reboot the first device list is urgent. */
final class HeadStart {
  private static final long LONGEST_MILLIS = 5000;
  private static final long CHECK_MILLIS = 100;

  private HeadStart() {}

  /** Waits until the urgent work is done, or has had five seconds. */
  static void giveTo(BooleanSupplier urgentWorkDone) throws InterruptedException {
    for (long waited = 0;
        waited < LONGEST_MILLIS && !urgentWorkDone.getAsBoolean();
        waited += CHECK_MILLIS) {
      Thread.sleep(CHECK_MILLIS);
    }
  }
}
