package io.npukit.plugin;

import java.util.function.BooleanSupplier;

/** Loading code takes a core for a while, and after a reboot the first device list is urgent. */
record HeadStart(BooleanSupplier urgentWorkDone, long longestMillis) {
  static final HeadStart NONE = new HeadStart(() -> true, 0);

  private static final long CHECK_MILLIS = 25;

  /** For work that no pod waits for. */
  static HeadStart ample(BooleanSupplier urgentWorkDone) {
    return new HeadStart(urgentWorkDone, 5000);
  }

  /** For work without which no new pod can be served. */
  static HeadStart brief(BooleanSupplier urgentWorkDone) {
    return new HeadStart(urgentWorkDone, 1000);
  }

  /** Waits until the urgent work is done, or has had its time. */
  void await() throws InterruptedException {
    for (long waited = 0;
        waited < longestMillis && !urgentWorkDone.getAsBoolean();
        waited += CHECK_MILLIS) {
      Thread.sleep(CHECK_MILLIS);
    }
  }
}
