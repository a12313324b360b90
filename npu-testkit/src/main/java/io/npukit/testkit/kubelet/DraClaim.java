package io.npukit.testkit.kubelet;

/** A ResourceClaim as the kubelet names it to a driver. Any text is sent as it is. */
public record DraClaim(String namespace, String name, String uid) {}
