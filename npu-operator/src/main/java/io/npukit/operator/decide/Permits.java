package io.npukit.operator.decide;

/**
 * What the state of the other nodes allows one node.
 *
 * @param start it is this node's turn to be taken out
 * @param rolloutFailed the upgrade of another node in the pool has failed
 * @param reboot the cluster's budget has room for one more reboot
 * @param recoveryHalted too many nodes' chips are failing at once
 */
public record Permits(
    boolean start, boolean rolloutFailed, boolean reboot, boolean recoveryHalted) {}
