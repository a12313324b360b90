package io.npukit.kubelet;

import java.util.List;

/** All the devices of one resource that one container holds. */
public record ContainerDevices(
    String namespace, String pod, String container, String resourceName, List<String> deviceIds) {
  public ContainerDevices {
    deviceIds = List.copyOf(deviceIds);
  }
}
