package io.npukit.node;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;

/**
 * Keeps a rescan, which may give chips other addresses, apart from the calls that use addresses.
 * Those would also time out on a driver that is busy with it. Thread-safe.
 */
final class AddressLock {
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  /** Odd while a change is under way. */
  private final AtomicLong changes = new AtomicLong();

  /** Runs an action that reads a chip's address and calls the driver with it. */
  <T> T using(Supplier<T> action) {
    return holding(lock.readLock(), action);
  }

  void use(Runnable action) {
    using(asSupplier(action));
  }

  /** Runs an action after which the state has the new addresses. */
  void change(Runnable action) {
    changes.incrementAndGet();
    try {
      holding(lock.writeLock(), asSupplier(action));
    } finally {
      changes.incrementAndGet();
    }
  }

  /** Runs a reading that must not delay a change, and discards what a change has overlapped. */
  <T> Optional<T> optimistically(Supplier<Optional<T>> reading) {
    long before = changes.get();
    return before % 2 == 0
        ? reading.get().filter(value -> changes.get() == before)
        : Optional.empty();
  }

  private static Supplier<Boolean> asSupplier(Runnable action) {
    return () -> {
      action.run();
      return true;
    };
  }

  private static <T> T holding(Lock held, Supplier<T> action) {
    held.lock();
    try {
      return action.get();
    } finally {
      held.unlock();
    }
  }
}
