package io.npukit.node.policy;

import com.google.gson.JsonPrimitive;
import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the vendor's {@code faultCustomization.json}, with the vendor's ranges. */
final class CustomizationFile {
  static final int MOST_TIMES = 100;

  /** The vendor's largest release window, which it takes to mean never, as it does 0. */
  static final long NEVER_SECONDS = 1L << 32;

  private static final List<FaultLevel> FREQUENCY_LEVELS =
      Stream.of(FaultLevel.values()).filter(level -> level != FaultLevel.NONE).toList();
  private static final List<FaultLevel> DURATION_LEVELS =
      FREQUENCY_LEVELS.stream().filter(level -> level != FaultLevel.MANUALLY_SEPARATE).toList();

  private CustomizationFile() {}

  static Rules parse(String text) {
    Item root =
        Item.root(text).withKeys(List.of("GraceTolerance", "FaultFrequency", "FaultDuration"));
    Item waits =
        root.get("GraceTolerance")
            .withKeys(
                List.of(
                    "WaitDeviceResetTime",
                    "WaitFaultSelfHealingTime",
                    "WaitProcessReadCMTime",
                    "WaitFlushingCMTime"));
    // The last two time the vendor's restarts of training processes, which npukit does not make.
    return new Rules(
        seconds(waits.get("WaitDeviceResetTime"), 60, 180, BuiltIns.BOOT_PATIENCE),
        seconds(waits.get("WaitFaultSelfHealingTime"), 1, 30, BuiltIns.SELF_HEALING_TIME),
        byCode(root.get("FaultFrequency"), CustomizationFile::frequency),
        byCode(root.get("FaultDuration"), CustomizationFile::duration));
  }

  /** The first rule that names a code wins, as the vendor documents. */
  private static <T> Map<FaultCode, T> byCode(Item list, Function<Item, T> reader) {
    Map<FaultCode, T> rules = new HashMap<>();
    for (Item entry : list.elements()) {
      T rule = reader.apply(entry);
      Item codes = entry.get("EventId");
      if (codes.isAbsent()) {
        throw codes.refuse("a list of fault codes, such as [\"80E01801\"]");
      }
      codes.codes().forEach(code -> rules.putIfAbsent(code, rule));
    }
    return rules;
  }

  private static FrequencyRule frequency(Item entry) {
    Item rule =
        entry.withKeys(
            List.of("EventId", "TimeWindow", "Times", "FaultHandling", "ReleaseTimeWindow"));
    return new FrequencyRule(
        rule.get("FaultHandling").level(FREQUENCY_LEVELS),
        (int) rule.get("Times").number(1, MOST_TIMES),
        Duration.ofSeconds(rule.get("TimeWindow").number(60, 864_000)),
        release(rule.get("ReleaseTimeWindow")));
  }

  private static Optional<Duration> release(Item window) {
    if (window.isAbsent() || window.json().equals(new JsonPrimitive(0))) {
      return Optional.empty();
    }
    long seconds = window.number(60, NEVER_SECONDS);
    return seconds == NEVER_SECONDS ? Optional.empty() : Optional.of(Duration.ofSeconds(seconds));
  }

  private static DurationRule duration(Item entry) {
    Item rule =
        entry.withKeys(List.of("EventId", "FaultTimeout", "RecoverTimeout", "FaultHandling"));
    return new DurationRule(
        rule.get("FaultHandling").level(DURATION_LEVELS),
        seconds(rule.get("FaultTimeout"), 0, 600, Duration.ZERO),
        seconds(rule.get("RecoverTimeout"), 0, 86_400, Duration.ZERO));
  }

  private static Duration seconds(Item item, long least, long most, Duration ifAbsent) {
    return item.isAbsent() ? ifAbsent : Duration.ofSeconds(item.number(least, most));
  }
}
