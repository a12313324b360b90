package io.npukit.node.ledger;

/** The word of the kubelet's pod resources that a container uses a claim. */
public record ListedClaim(PodName pod, String container, Claim claim) {}
