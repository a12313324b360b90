package io.npukit.kubelet;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The latest list of something, and those who want to hear of a change. Thread-safe.
 *
 * @param <T> an element
 * @param <M> the message that carries a list
 */
abstract class Feed<T, M> {
  /** The most bytes that the kubelet reads in one message. */
  static final int LARGEST_MESSAGE = 4 << 20;

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong repeats = new AtomicLong();
  private volatile List<T> latest = List.of();

  /** Throws {@link IllegalArgumentException} if the kubelet could not use the list. */
  abstract void check(List<T> list);

  /** Whether the kubelet would learn nothing from one list after the other. */
  abstract boolean same(List<T> first, List<T> second);

  abstract M encode(List<T> list);

  final void publish(List<T> list) {
    List<T> copy = List.copyOf(list);
    check(copy);
    latest = copy;
    tellListeners();
  }

  final void repeat() {
    repeats.incrementAndGet();
    tellListeners();
  }

  /** Returns how often the list was to be sent whether it had changed or not. */
  final long repeats() {
    return repeats.get();
  }

  private void tellListeners() {
    for (Runnable listener : listeners) {
      listener.run();
    }
  }

  final List<T> latest() {
    return latest;
  }

  /** The listener runs on the publisher's thread and must not block. */
  final void subscribe(Runnable listener) {
    listeners.add(listener);
  }

  final void unsubscribe(Runnable listener) {
    listeners.remove(listener);
  }
}
