package io.npukit.bridge.kubelet;

import java.nio.file.Path;

/**
 * How the node is shown to the kubelet.
 *
 * @param hostRoot the folder under which the kubelet's and the container runtime's folders lie
 * @param numaHints whether devices carry their NUMA node
 */
public record BridgeSettings(Path hostRoot, boolean numaHints) {}
