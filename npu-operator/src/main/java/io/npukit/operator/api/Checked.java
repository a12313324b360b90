package io.npukit.operator.api;

/**
 * What {@code npu-operator check} saw of the driver from a container of its own.
 *
 * @param chips how many answered
 * @param problem why the driver or a chip did not answer; empty if all did
 */
public record Checked(String version, int chips, String problem) {}
