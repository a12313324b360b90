package io.npukit.benchmarks.plugin;

import io.npukit.benchmarks.support.Samples;

/**
 * What one run measured.
 *
 * @param idleCores CPU time over wall time while nothing was asked
 */
record Figures(
    Samples faults,
    Samples starts,
    Samples firstAllocations,
    Samples laterAllocations,
    long residentBytes,
    double idleCores) {}
