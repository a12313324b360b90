package io.npukit.node.policy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the default policy from npukit's own jar. */
final class BuiltIns {
  static final Duration BOOT_PATIENCE = Duration.ofSeconds(150);
  static final Duration SELF_HEALING_TIME = Duration.ofSeconds(15);

  private static final int FIRST_CODE_OF_RULE = 4;

  private BuiltIns() {}

  static Map<FaultCode, FaultLevel> levels() {
    Map<FaultCode, FaultLevel> levels = new HashMap<>();
    for (String[] words : lines("fault-levels.txt")) {
      putAll(levels, words, 1, FaultLevel.valueOf(words[0]));
    }
    return levels;
  }

  static Rules rules() {
    Map<FaultCode, FrequencyRule> frequency = new HashMap<>();
    Map<FaultCode, DurationRule> duration = new HashMap<>();
    for (String[] words : lines("fault-rules.txt")) {
      FaultLevel level = FaultLevel.valueOf(words[1]);
      int first = Integer.parseInt(words[2]);
      Duration second = Duration.ofSeconds(Integer.parseInt(words[3]));
      switch (words[0]) {
        case "frequency" ->
            putAll(
                frequency,
                words,
                FIRST_CODE_OF_RULE,
                new FrequencyRule(level, first, second, Optional.empty()));
        case "duration" ->
            putAll(
                duration,
                words,
                FIRST_CODE_OF_RULE,
                new DurationRule(level, Duration.ofSeconds(first), second));
        default -> throw new IllegalStateException("No kind of rule is called " + words[0]);
      }
    }
    return new Rules(BOOT_PATIENCE, SELF_HEALING_TIME, frequency, duration);
  }

  private static <T> void putAll(Map<FaultCode, T> into, String[] words, int from, T value) {
    for (int i = from; i < words.length; i++) {
      if (into.put(FaultCode.parse(words[i]), value) != null) {
        throw new IllegalStateException("The built-in fault policy lists " + words[i] + " twice");
      }
    }
  }

  private static List<String[]> lines(String resource) {
    try (InputStream in = requireNonNull(FaultLevel.class.getResourceAsStream(resource))) {
      List<String[]> lines = new ArrayList<>();
      for (String line : new String(in.readAllBytes(), US_ASCII).split("\n", -1)) {
        if (!line.isBlank() && !line.startsWith("#")) {
          lines.add(line.strip().split(" ", -1));
        }
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + resource + " from npukit's own jar", e);
    }
  }
}
