package io.npukit.kubelet;

import java.util.List;

/**
 * A pod that the kubelet lists.
 *
 * @param devices one entry for each container and resource with devices; empty if it holds none
 */
public record PodDevices(String namespace, String name, List<ContainerDevices> devices) {
  public PodDevices {
    devices = List.copyOf(devices);
  }
}
