package io.npukit.operator.api;

/** What {@code npu-operator discover} found on the PCI bus. */
public record Discovered(int chips) {}
