package io.npukit.testkit.dcmi;

import java.util.OptionalInt;

/**
 * One vNPU of a {@link SimulatedLibrary}.
 *
 * @param chip the physical ID
 * @param group the group of a vNPU that was made through the driver on a 310P; otherwise empty
 */
public record SimulatedVnpu(
    int chip, int id, String template, OptionalInt group, boolean usedByContainer) {}
