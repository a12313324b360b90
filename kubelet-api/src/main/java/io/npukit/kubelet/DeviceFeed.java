package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** The latest device list, and those who want to hear of a change. Thread-safe. */
final class DeviceFeed {
  private static final int LARGEST_MESSAGE = 4 << 20;

  /** No device takes more on the wire, beside its ID. */
  private static final int BYTES_PER_DEVICE = 32;

  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong repeats = new AtomicLong();
  private volatile List<Device> latest;

  DeviceFeed(List<Device> initial) {
    latest = checked(initial);
  }

  void publish(List<Device> devices) {
    latest = checked(devices);
    tellListeners();
  }

  void repeat() {
    repeats.incrementAndGet();
    tellListeners();
  }

  /** Returns how often the list was to be sent whether it had changed or not. */
  long repeats() {
    return repeats.get();
  }

  private void tellListeners() {
    for (Runnable listener : listeners) {
      listener.run();
    }
  }

  List<Device> latest() {
    return latest;
  }

  /** The listener runs on the publisher's thread and must not block. */
  void subscribe(Runnable listener) {
    listeners.add(listener);
  }

  void unsubscribe(Runnable listener) {
    listeners.remove(listener);
  }

  /** Whether the kubelet would learn nothing from one list after the other: order is no news. */
  static boolean same(List<Device> first, List<Device> second) {
    if (first.size() != second.size()) {
      return false;
    }
    Map<String, Device> known = new HashMap<>();
    for (Device device : first) {
      known.put(device.id(), device);
    }
    for (Device device : second) {
      // Field by field: a record's equals takes tens of milliseconds to link on its first call.
      Device before = known.get(device.id());
      if (before == null
          || before.healthy() != device.healthy()
          || !before.numaNode().equals(device.numaNode())) {
        return false;
      }
    }
    return true;
  }

  private static List<Device> checked(List<Device> devices) {
    List<Device> copy = List.copyOf(devices);
    Map<String, Device> seen = new HashMap<>();
    long bytes = 0;
    for (Device device : copy) {
      if (seen.put(device.id(), device) != null) {
        throw new IllegalArgumentException(
            "The device ID " + Text.quote(device.id()) + " appears twice. List each device once.");
      }
      bytes += device.id().getBytes(UTF_8).length + BYTES_PER_DEVICE;
      if (bytes > LARGEST_MESSAGE) {
        throw new IllegalArgumentException(
            "A list of %d devices may not fit the 4 MiB that the kubelet reads. Offer fewer devices."
                .formatted(copy.size()));
      }
    }
    return copy;
  }
}
