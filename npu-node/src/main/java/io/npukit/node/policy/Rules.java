package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import java.time.Duration;
import java.util.Map;

/** All that {@code faultCustomization.json} decides. */
record Rules(
    Duration bootPatience,
    Duration selfHealingTime,
    Map<FaultCode, FrequencyRule> frequency,
    Map<FaultCode, DurationRule> duration) {
  Rules {
    frequency = Map.copyOf(frequency);
    duration = Map.copyOf(duration);
  }
}
