package io.npukit.node;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.npukit.dcmi.PhysicalId;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one task per chip on a few threads, never twice at once for a chip. Any number of requests
 * during a run lead to one more run, so the last request is always followed by a fresh look.
 */
final class CoalescingPool implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CoalescingPool.class);

  private final Consumer<PhysicalId> task;
  private final ThreadPoolExecutor executor;
  private final Set<PhysicalId> wanted = new HashSet<>();
  private final Set<PhysicalId> scheduled = new HashSet<>();

  CoalescingPool(String name, int threads, Consumer<PhysicalId> task) {
    this.task = task;
    executor =
        new ThreadPoolExecutor(
            threads,
            threads,
            1,
            MINUTES,
            new LinkedBlockingQueue<>(),
            body -> Daemons.create(name, body),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  synchronized void request(PhysicalId chip) {
    wanted.add(chip);
    if (scheduled.add(chip)) {
      executor.execute(() -> run(chip));
    }
  }

  private void run(PhysicalId chip) {
    synchronized (this) {
      wanted.remove(chip);
    }
    try {
      task.accept(chip);
    } catch (RuntimeException e) {
      LOG.error("Polling chip {} failed; it will be polled again.", chip.value(), e);
    } finally {
      finished(chip);
    }
  }

  private synchronized void finished(PhysicalId chip) {
    scheduled.remove(chip);
    if (wanted.contains(chip)) {
      request(chip);
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
