package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The level of each fault code, and the rules for faults that repeat or last. Immutable. */
public final class FaultPolicy {
  /** The chip's network link is down. Its levels concern the network, not the chip. */
  public static final FaultCode LINK_DOWN = new FaultCode(0x81078603L);

  private final Map<FaultCode, FaultLevel> levels;
  private final Rules rules;

  private FaultPolicy(Map<FaultCode, FaultLevel> levels, Rules rules) {
    this.levels = Map.copyOf(levels);
    this.rules = rules;
  }

  /** Returns the policy that the vendor ships with v7.3. Each call reads it anew. */
  public static FaultPolicy builtIn() {
    return new FaultPolicy(BuiltIns.levels(), BuiltIns.rules());
  }

  /**
   * Returns this policy with all its levels replaced by those of a {@code faultCode.json}.
   *
   * @throws PolicyException if any entry is bad
   */
  public FaultPolicy withCodes(String faultCodeJson) {
    return new FaultPolicy(CodesFile.parse(faultCodeJson), rules);
  }

  /**
   * Returns this policy with all its rules and waits replaced by those of a {@code
   * faultCustomization.json}.
   *
   * @throws PolicyException if any entry is bad
   */
  public FaultPolicy withCustomization(String faultCustomizationJson) {
    return new FaultPolicy(levels, CustomizationFile.parse(faultCustomizationJson));
  }

  /**
   * Returns the level that a code has by itself, or nothing if it is not listed. {@link #LINK_DOWN}
   * always has a level, and never one that restarts anything.
   */
  public Optional<FaultLevel> levelOf(FaultCode code) {
    FaultLevel level = levels.get(code);
    return level == null && code.equals(LINK_DOWN)
        ? Optional.of(FaultLevel.PRE_SEPARATE)
        : Optional.ofNullable(level);
  }

  /** Returns how long a chip may take to boot after a reset: {@code WaitDeviceResetTime}. */
  public Duration bootPatience() {
    return rules.bootPatience();
  }

  /** Returns how long a fault is given to end by itself: {@code WaitFaultSelfHealingTime}. */
  public Duration selfHealingTime() {
    return rules.selfHealingTime();
  }

  Optional<FrequencyRule> frequencyRule(FaultCode code) {
    return Optional.ofNullable(rules.frequency().get(code));
  }

  Optional<DurationRule> durationRule(FaultCode code) {
    return Optional.ofNullable(rules.duration().get(code));
  }

  boolean hasRuleFor(FaultCode code) {
    return rules.frequency().containsKey(code) || rules.duration().containsKey(code);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof FaultPolicy that
            && levels.equals(that.levels)
            && rules.equals(that.rules));
  }

  @Override
  public int hashCode() {
    return Objects.hash(levels, rules);
  }

  /** Returns a summary for the log. */
  @Override
  public String toString() {
    return "%d codes with a level, %d with a frequency rule, %d with a duration rule"
        .formatted(levels.size(), rules.frequency().size(), rules.duration().size());
  }
}
