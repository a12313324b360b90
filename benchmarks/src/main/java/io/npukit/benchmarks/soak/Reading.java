package io.npukit.benchmarks.soak;

import java.time.Duration;

/**
 * What the kernel showed of the plugin at one time of the run.
 *
 * @param peakMebibytes the most that this process has had resident so far
 */
record Reading(
    Duration time,
    long pid,
    int threads,
    int descriptors,
    double mebibytes,
    double peakMebibytes) {}
