package io.npukit.testkit.kubelet;

/** The optional calls that a plugin asks for. */
public record PluginOptions(boolean preStartRequired, boolean preferredAllocationAvailable) {}
