package io.npukit.examples.extender;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets a filter call wait a moment for the last pod's bind call, which the scheduler makes on
 * another thread. Otherwise the pods of a burst would all be sent to the same chips, and all but
 * one be refused at their binding. Nothing depends on it but speed. Thread-safe.
 */
final class Turn {
  private final Duration longest;
  private @Nullable String holder;
  private long deadline;

  Turn(Duration longest) {
    this.longest = longest;
  }

  /** Says that a pod has passed the filter. */
  synchronized void give(String uid) {
    holder = uid;
    deadline = System.nanoTime() + longest.toNanos();
  }

  /** Says that a pod is counted on its node, or will not be. */
  synchronized void end(String uid) {
    if (uid.equals(holder)) {
      holder = null;
      notifyAll();
    }
  }

  synchronized void await(String uid) throws InterruptedException {
    while (holder != null && !holder.equals(uid) && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }
}
