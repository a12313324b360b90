package io.npukit.dcmi;

import io.npukit.dcmi.EventSource.RawEvent;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes events off the driver's thread, finds their chip and calls the listener. Thread-safe. */
final class EventDispatcher {
  static final int QUEUE_LENGTH = 4096;
  private static final Logger LOG = LoggerFactory.getLogger(EventDispatcher.class);

  /** {@code scanned} is the chip that had the event's logic ID, if a current scan had found one. */
  private record Queued(RawEvent event, int generation, Optional<PhysicalId> scanned) {}

  private final LoadedLibrary library;
  private final ChipScanner scanner;
  private final Duration deadline;
  private final BlockingQueue<Queued> queue = new ArrayBlockingQueue<>(QUEUE_LENGTH);
  private final AtomicLong dropped = new AtomicLong();
  private final Consumer<RawEvent> sink = this::enqueue;
  private volatile Consumer<FaultEvent> listener = event -> {};
  private volatile boolean closed;
  private @Nullable Thread thread;

  EventDispatcher(LoadedLibrary library, ChipScanner scanner, Duration deadline) {
    this.library = library;
    this.scanner = scanner;
    this.deadline = deadline;
  }

  synchronized void listen(Consumer<FaultEvent> listener) {
    this.listener = listener;
    if (thread == null && !closed) {
      library.events().add(sink);
      thread = new Thread(this::run, "dcmi-events");
      thread.setDaemon(true);
      thread.start();
    }
  }

  synchronized void close() {
    closed = true;
    library.events().remove(sink);
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void enqueue(RawEvent event) {
    int generation = library.generation();
    if (!queue.offer(new Queued(event, generation, scanner.chipWith(event.chip(), generation)))) {
      dropped.incrementAndGet();
    }
  }

  private void run() {
    while (!closed) {
      try {
        dispatch(queue.take());
      } catch (InterruptedException e) {
        // From close(), which ends the loop, or left behind by a listener, which must not.
        LOG.debug("The event thread was interrupted");
      } catch (RuntimeException | Error e) {
        LOG.error("The listener for fault events failed", e);
      }
    }
  }

  private void dispatch(Queued queued) throws InterruptedException {
    if (queue.isEmpty() && dropped.get() > 0) {
      LOG.warn("Dropped {} fault events that came faster than they went", dropped.getAndSet(0));
    }
    RawEvent event = queued.event();
    Optional<PhysicalId> chip = chipOf(queued);
    if (closed) {
      return;
    }
    if (chip.isPresent()) {
      listener.accept(new FaultEvent(chip.get(), event.code(), event.severity(), event.kind()));
    } else {
      LOG.warn(
          "Dropped event {} {}: cannot tell which chip had logic ID {}",
          event.code(),
          event.kind(),
          event.chip().value());
    }
  }

  /** Blaming the wrong chip kills a healthy job, whereas polling makes up for a dropped event. */
  private Optional<PhysicalId> chipOf(Queued queued) throws InterruptedException {
    LogicId logicId = queued.event().chip();
    library.gate().awaitOpen();
    // With an answer to fall back on, a chip that hangs need not hold up the others' events.
    boolean known = queued.scanned().isPresent() && library.generation() == queued.generation();
    Duration patience = known ? deadline.dividedBy(20) : deadline;
    Optional<PhysicalId> answer =
        library
            .gate()
            .call(
                Binding.PHYSICAL_ID,
                logicId.value(),
                patience,
                () -> library.binding().physicalId(logicId))
            .toOptional();
    if (library.generation() == queued.generation()) {
      return answer.or(queued::scanned);
    }
    // An init came in between and may have shifted the logic IDs.
    return answer.equals(queued.scanned()) ? answer : Optional.empty();
  }
}
