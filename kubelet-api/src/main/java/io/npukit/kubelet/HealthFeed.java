package io.npukit.kubelet;

import io.npukit.kubelet.wire.DraHealthWire.DeviceName;
import io.npukit.kubelet.wire.DraHealthWire.Health;
import io.npukit.kubelet.wire.DraHealthWire.HealthEntry;
import io.npukit.kubelet.wire.DraHealthWire.HealthReport;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The health of a DRA driver's devices. */
final class HealthFeed extends Feed<DeviceHealth, HealthReport> {
  /** With the longest names and messages, so many still fit one message. */
  static final int MOST_DEVICES = 1024;

  private final InstantSource clock;

  HealthFeed(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  void check(List<DeviceHealth> devices) {
    if (devices.size() > MOST_DEVICES) {
      throw new IllegalArgumentException(
          "The health of %d devices may not fit the 4 MiB that the kubelet reads. List at most %d."
              .formatted(devices.size(), MOST_DEVICES));
    }
    Set<String> seen = new HashSet<>();
    for (DeviceHealth device : devices) {
      String name = device.pool() + "/" + device.device();
      if (!seen.add(name)) {
        throw new IllegalArgumentException(
            "The device " + Text.quote(name) + " appears twice. List each device once.");
      }
    }
  }

  @Override
  boolean same(List<DeviceHealth> first, List<DeviceHealth> second) {
    return first.size() == second.size() && Set.copyOf(first).containsAll(second);
  }

  @Override
  HealthReport encode(List<DeviceHealth> devices) {
    long now = clock.instant().getEpochSecond();
    HealthReport.Builder report = HealthReport.newBuilder();
    for (DeviceHealth device : devices) {
      report.addDevices(
          HealthEntry.newBuilder()
              .setName(DeviceName.newBuilder().setPool(device.pool()).setDevice(device.device()))
              .setHealth(device.healthy() ? Health.HEALTHY : Health.UNHEALTHY)
              .setUnixSeconds(now)
              .setMessage(Text.oneLine(device.message())));
    }
    return report.build();
  }
}
