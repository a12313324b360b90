package io.npukit.benchmarks.soak;

import java.util.concurrent.locks.Lock;

/**
 * What the threads of a run share.
 *
 * @param stateFolder held while the folder is read-only, or must not be
 */
record Stage(
    Plan plan,
    Site site,
    Plugin plugin,
    Course course,
    Judge judge,
    Tally tally,
    Lock stateFolder) {}
