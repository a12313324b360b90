package io.npukit.kubelet;

/**
 * One device that one container holds through Dynamic Resource Allocation.
 *
 * @param claim the name of the ResourceClaim, which is in the pod's namespace
 */
public record ClaimDevice(
    String container, String claim, String driver, String pool, String device) {}
