package io.npukit.testkit.kubelet;

import java.util.List;

/** One device in a driver's answer to {@code NodePrepareResources}. */
public record DraDevice(
    List<String> requests, String pool, String device, List<String> cdiDevices) {
  public DraDevice {
    requests = List.copyOf(requests);
    cdiDevices = List.copyOf(cdiDevices);
  }
}
