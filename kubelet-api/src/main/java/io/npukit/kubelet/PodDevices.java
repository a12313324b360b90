package io.npukit.kubelet;

import java.util.List;

/**
 * A pod that the kubelet lists.
 *
 * @param devices one entry for each container and resource with devices; empty if it holds none
 * @param claimDevices what its containers hold through Dynamic Resource Allocation. Kubelets tell
 *     that from 1.34, or with the feature gate {@code KubeletPodResourcesDynamicResources}
 */
public record PodDevices(
    String namespace, String name, List<ContainerDevices> devices, List<ClaimDevice> claimDevices) {
  public PodDevices {
    devices = List.copyOf(devices);
    claimDevices = List.copyOf(claimDevices);
  }
}
