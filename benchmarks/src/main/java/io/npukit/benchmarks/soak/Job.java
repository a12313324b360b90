package io.npukit.benchmarks.soak;

import io.npukit.allocator.ChipSet;
import io.npukit.testkit.kubelet.PodId;
import java.util.Optional;

/**
 * A pod that is bound to the node.
 *
 * @param claim empty if no scheduler has chosen its chips
 */
record Job(PodId id, Shape shape, Optional<ChipSet> claim) {}
