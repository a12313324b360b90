package io.npukit.testkit.kubelet;

import java.util.List;

/**
 * One {@code ListAndWatch} message.
 *
 * @param devices in the plugin's order
 * @param stream which of the resource's streams carried it, counting from 1
 * @param arrivalNanos {@link System#nanoTime} when the network thread had read it
 */
public record DeviceList(List<Entry> devices, int stream, long arrivalNanos) {
  public DeviceList {
    devices = List.copyOf(devices);
  }

  /** A device as it was on the wire. Any health but {@code Healthy} counts as unhealthy. */
  public record Entry(String id, String health, List<Long> numaNodes) {
    public Entry {
      numaNodes = List.copyOf(numaNodes);
    }

    /** Returns whether the health is exactly {@code Healthy}. */
    public boolean healthy() {
      return health.equals("Healthy");
    }
  }

  /** Returns all IDs, in the plugin's order. */
  public List<String> ids() {
    return devices.stream().map(Entry::id).toList();
  }

  /** Returns the IDs of the healthy devices, in the plugin's order. */
  public List<String> healthyIds() {
    return devices.stream().filter(Entry::healthy).map(Entry::id).toList();
  }

  /** Returns the IDs of the other devices, in the plugin's order. */
  public List<String> unhealthyIds() {
    return devices.stream().filter(device -> !device.healthy()).map(Entry::id).toList();
  }
}
