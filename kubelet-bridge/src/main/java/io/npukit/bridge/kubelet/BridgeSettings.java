package io.npukit.bridge.kubelet;

import io.npukit.allocator.Policy;
import java.nio.file.Path;

/**
 * How the node is shown to the kubelet.
 *
 * @param hostRoot the folder under which the kubelet's and the container runtime's folders lie
 * @param policy chooses among the legal sets of chips
 * @param rejectIllegal whether a pod fails, rather than gets the closest set, when none is legal
 * @param numaHints whether devices carry their NUMA node
 */
public record BridgeSettings(
    Path hostRoot, Policy policy, boolean rejectIllegal, boolean numaHints) {}
