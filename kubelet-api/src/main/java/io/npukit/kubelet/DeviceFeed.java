package io.npukit.kubelet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.npukit.kubelet.wire.DevicePluginWire.DeviceList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The devices of a device plugin. */
final class DeviceFeed extends Feed<Device, DeviceList> {
  /** No device takes more on the wire, beside its ID. */
  private static final int BYTES_PER_DEVICE = 32;

  DeviceFeed(List<Device> initial) {
    publish(initial);
  }

  @Override
  DeviceList encode(List<Device> devices) {
    return Messages.deviceList(devices);
  }

  /** Order is no news. */
  @Override
  boolean same(List<Device> first, List<Device> second) {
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

  @Override
  void check(List<Device> devices) {
    Map<String, Device> seen = new HashMap<>();
    long bytes = 0;
    for (Device device : devices) {
      if (seen.put(device.id(), device) != null) {
        throw new IllegalArgumentException(
            "The device ID " + Text.quote(device.id()) + " appears twice. List each device once.");
      }
      bytes += device.id().getBytes(UTF_8).length + BYTES_PER_DEVICE;
      if (bytes > LARGEST_MESSAGE) {
        throw new IllegalArgumentException(
            "A list of %d devices may not fit the 4 MiB that the kubelet reads. Offer fewer devices."
                .formatted(devices.size()));
      }
    }
  }
}
