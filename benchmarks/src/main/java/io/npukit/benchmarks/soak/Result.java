package io.npukit.benchmarks.soak;

import java.util.List;

/**
 * What a run came to.
 *
 * @param violations none if it has passed
 */
record Result(Plan plan, Tally tally, Footprint footprint, List<String> violations) {}
