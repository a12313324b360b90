package io.npukit.dcmi;

import java.util.OptionalInt;

/**
 * A virtual NPU: a slice of one chip.
 *
 * @param template such as {@code vir04_3c}, in printable ASCII
 * @param group the resource group; empty where the driver reports none
 * @param usedByContainer false only if the driver says that no container uses it
 */
public record Vnpu(VnpuId id, String template, OptionalInt group, boolean usedByContainer) {}
