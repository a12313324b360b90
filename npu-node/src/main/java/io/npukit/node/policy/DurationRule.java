package io.npukit.node.policy;

import io.npukit.node.FaultLevel;
import java.time.Duration;

/** Imposes a level on a fault that outlasts {@code timeout}, until it is gone for a while. */
record DurationRule(FaultLevel level, Duration timeout, Duration recovery) {}
