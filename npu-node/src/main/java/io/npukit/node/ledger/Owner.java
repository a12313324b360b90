package io.npukit.node.ledger;

/** A container, as the kubelet's checkpoint names it. */
public record Owner(String podUid, String container) {}
