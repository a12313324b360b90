package io.npukit.dcmi;

import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A library's one subscription, which cannot be undone or repeated. Thread-safe. */
final class EventSource {
  private static final Logger LOG = LoggerFactory.getLogger(EventSource.class);
  private static final int FAULT = 0;

  /** An event as the driver sends it: the chip is named by its logic ID. */
  record RawEvent(LogicId chip, FaultCode code, Severity severity, FaultEvent.Kind kind) {}

  private final Binding binding;
  private final List<Consumer<RawEvent>> sinks = new CopyOnWriteArrayList<>();
  // The only strong reference. If the callback were collected, events would stop for good.
  private final Structs.EventCallback callback = this::receive;
  private volatile boolean subscribed;

  EventSource(Binding binding) {
    this.binding = binding;
  }

  /** The sink runs on the driver's thread and must not block. */
  void add(Consumer<RawEvent> sink) {
    sinks.add(sink);
  }

  void remove(Consumer<RawEvent> sink) {
    sinks.remove(sink);
  }

  /** Runs on a thread of the gate, one at a time, so a success after the deadline counts too. */
  Reading<Boolean> subscribe() {
    if (subscribed) {
      return new Reading.Value<>(true);
    }
    Native.setCallbackThreadInitializer(
        callback,
        new CallbackThreadInitializer(/* daemon= */ true, /* detach= */ false, "dcmi-callback"));
    try (Memory blank = new Memory(Binding.SPARE_BYTES)) {
      // JNA works out a struct's layout on first use; the first fault should not wait for that.
      new Structs.Event(blank).read();
    }
    Reading<Boolean> result = binding.subscribe(callback);
    subscribed = result instanceof Reading.Value;
    return result;
  }

  private void receive(@Nullable Pointer memory) {
    try {
      if (memory == null || memory.getInt(0) != FAULT) {
        return;
      }
      Structs.Event event = new Structs.Event(memory);
      event.read();
      if (event.eventId != 0) {
        RawEvent copy =
            new RawEvent(
                new LogicId(Short.toUnsignedInt(event.logicId)),
                new FaultCode(Integer.toUnsignedLong(event.eventId)),
                Severity.of(event.severity),
                kind(event.assertion));
        sinks.forEach(sink -> sink.accept(copy));
      }
    } catch (RuntimeException | Error e) {
      LOG.warn("Dropped a fault event that could not be read", e);
    }
  }

  private static FaultEvent.Kind kind(int assertion) {
    return switch (assertion) {
      case 0 -> FaultEvent.Kind.RECOVERED;
      case 1 -> FaultEvent.Kind.RAISED;
      case 2 -> FaultEvent.Kind.ONE_OFF;
      default -> throw new IllegalArgumentException("Unknown kind of event: " + assertion);
    };
  }
}
