package io.npukit.metrics;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.time.Duration;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The groups that are on, and how often each is sampled. Immutable. */
record Schedule(Map<Group, Duration> intervals) {
  /** Inside the plugin, which must stay light, nothing is sampled more often unless asked for. */
  private static final Duration PLUGINS_SHORTEST = Duration.ofSeconds(5);

  private static final Duration ONCE = Duration.ofDays(36_500);
  private static final int LONGEST_SECONDS = 86_400;
  private static final List<String> KEYS = List.of("metricsGroup", "state", "intervalSeconds");

  /** The vendor's file names these too: the 950's, and its text files. */
  private static final Set<String> IGNORED = Set.of("ub", "text");

  Schedule {
    intervals = Map.copyOf(intervals);
  }

  static Schedule standard(boolean inPlugin) {
    Map<Group, Duration> intervals = new EnumMap<>(Group.class);
    for (Group group : Group.values()) {
      Duration usual = group.vendorInterval();
      intervals.put(
          group, inPlugin && usual.compareTo(PLUGINS_SHORTEST) < 0 ? PLUGINS_SHORTEST : usual);
    }
    return new Schedule(intervals);
  }

  boolean isOn(Group group) {
    return intervals.containsKey(group);
  }

  Schedule withOneInterval(Duration interval) {
    Map<Group, Duration> next = new EnumMap<>(Group.class);
    intervals.keySet().forEach(group -> next.put(group, interval));
    return new Schedule(next);
  }

  /**
   * Applies the vendor's {@code metricConfiguration.json}. Groups that it omits stay as they are.
   *
   * @throws IllegalArgumentException with the entry, what is wrong, and what to write
   */
  Schedule edited(JsonElement file) {
    if (!(file instanceof JsonArray entries)) {
      throw new IllegalArgumentException(
          "it is no list; write [{\"metricsGroup\": \"hbm\", \"state\": \"ON\"}]");
    }
    Map<Group, Duration> next = new EnumMap<>(Group.class);
    next.putAll(intervals);
    Set<Group> named = EnumSet.noneOf(Group.class);
    for (int i = 0; i < entries.size(); i++) {
      try {
        apply(entries.get(i), named, next);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("entry " + (i + 1) + " " + e.getMessage(), e);
      }
    }
    return new Schedule(next);
  }

  private static void apply(JsonElement element, Set<Group> named, Map<Group, Duration> into) {
    if (!(element instanceof JsonObject entry)
        || !entry.keySet().stream()
            .allMatch(key -> KEYS.stream().anyMatch(key::equalsIgnoreCase))) {
      throw new IllegalArgumentException("must be an object with no keys but " + KEYS);
    }
    String name = text(entry, "metricsGroup").orElse("");
    if (IGNORED.contains(name)) {
      return;
    }
    Group group = named(name);
    if (!named.add(group)) {
      throw new IllegalArgumentException("repeats the group " + group.vendorName() + "; keep one");
    }
    text(entry, "intervalSeconds").ifPresent(seconds -> into.put(group, interval(seconds)));
    switch (text(entry, "state").orElse("")) {
      case "on" -> {}
      case "off" -> into.remove(group);
      default -> throw new IllegalArgumentException("needs a state; write ON or OFF");
    }
  }

  private static Group named(String name) {
    return Stream.of(Group.values())
        .filter(group -> group.vendorName().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "names no known metricsGroup; write one of "
                        + Stream.of(Group.values()).map(Group::vendorName).collect(joining(", "))));
  }

  private static Duration interval(String written) {
    // Programs that know only floating point write 10 as 10.0.
    String seconds = written.replaceFirst("[.]0+$", "");
    if (seconds.equals("-1")) {
      return ONCE;
    }
    if (!seconds.matches("[1-9][0-9]{0,4}") || Integer.parseInt(seconds) > LONGEST_SECONDS) {
      throw new IllegalArgumentException(
          "has bad intervalSeconds; write a whole number from 1 to 86400, or -1 for once");
    }
    return Duration.ofSeconds(Integer.parseInt(seconds));
  }

  private static Optional<String> text(JsonObject entry, String key) {
    return entry.entrySet().stream()
        .filter(field -> field.getKey().equalsIgnoreCase(key) && !field.getValue().isJsonNull())
        .map(Map.Entry::getValue)
        .map(value -> value.isJsonPrimitive() ? value.getAsString() : value.toString())
        .map(value -> value.strip().toLowerCase(Locale.ROOT))
        .findFirst();
  }
}
