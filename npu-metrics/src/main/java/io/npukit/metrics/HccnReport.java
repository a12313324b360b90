package io.npukit.metrics;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code key : value} lines that {@code hccn_tool} printed. Not thread-safe. */
final class HccnReport {
  private static final Pattern NUMBER =
      Pattern.compile("(-?[0-9]{1,20}(?:\\.[0-9]{1,20})?) ?[a-z/]*");
  private static final Pattern NO_VALUE = Pattern.compile("n/?a|unknown!?|not support.*");

  private final Map<String, String> values = new HashMap<>();
  private boolean understood;

  HccnReport(String output) {
    for (String line : output.toLowerCase(Locale.ROOT).lines().toList()) {
      int colon = line.indexOf(':');
      if (colon > 0) {
        // Some options put "[devid 0]" before the key.
        String key = line.substring(line.lastIndexOf(']', colon) + 1, colon);
        values.putIfAbsent(key.strip(), line.substring(colon + 1).strip());
      } else if (line.contains("not support") || line.contains("unknown!")) {
        understood = true;
      }
    }
  }

  /** Returns the number before the unit, for a key in lower case. */
  Optional<Double> number(String key) {
    Matcher number = NUMBER.matcher(value(key));
    return noted(
        number.matches() ? Optional.of(Double.valueOf(number.group(1))) : Optional.empty());
  }

  Optional<Boolean> state(String key, String yes, String no) {
    return noted(
        Optional.of(value(key)).filter(it -> it.equals(yes) || it.equals(no)).map(yes::equals));
  }

  /** Returns whether any key that was asked for had a value, or was said to have none. */
  boolean wasUnderstood() {
    return understood;
  }

  private String value(String key) {
    String value = values.getOrDefault(key, "");
    understood |= NO_VALUE.matcher(value).matches();
    return value;
  }

  private <T> Optional<T> noted(Optional<T> value) {
    understood |= value.isPresent();
    return value;
  }
}
