package io.npukit.node.policy;

import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.util.Optional;

/**
 * Imposes a level on a fault that comes {@code times} times within {@code window}.
 *
 * @param release how long the fault must stay away for the level to end
 */
record FrequencyRule(FaultLevel level, int times, Duration window, Optional<Duration> release) {}
