package io.npukit.kubelet;

import java.util.List;

/**
 * One device of a prepared claim.
 *
 * @param requests the claim's requests that it serves; empty for all
 * @param pool as in the ResourceSlice
 * @param device as in the ResourceSlice
 * @param cdiDevices qualified CDI names, such as {@code example.com/widget=0}: all that a container
 *     gets
 */
public record PreparedDevice(
    List<String> requests, String pool, String device, List<String> cdiDevices) {
  public PreparedDevice {
    requests = List.copyOf(requests);
    Checks.poolAndDevice(pool, device);
    cdiDevices = List.copyOf(cdiDevices);
    cdiDevices.forEach(CdiNames::checkQualifiedName);
  }
}
