package io.npukit.plugin.flags;

/**
 * The flags that change what is done with the chips. Combinations have been checked.
 *
 * @param hotReset whether idle chips are reset for faults that a reset cures
 * @param dynamicVnpus whether cores are offered, and vNPUs are made for pods
 * @param replicas how many containers may share a chip, from 1 to 100
 * @param byModel whether each model of 310P card is a resource of its own
 * @param edge whether the node is a FusionDirector edge station
 */
public record Features(
    boolean hotReset, boolean dynamicVnpus, int replicas, boolean byModel, boolean edge) {}
