package io.npukit.operator.agent.orders;

import java.math.BigInteger;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A driver's {@code compatible_version_fw}, such as {@code [6.4.0,6.4.99],[7.0.0,8.9.9]}. */
final class FirmwareRange {
  private static final String NUMBERS = "[0-9]+(?:\\.[0-9]+)*";
  private static final Pattern RANGE =
      Pattern.compile("\\[\\s*(%s)\\s*(?:,\\s*(%s)\\s*)?]".formatted(NUMBERS, NUMBERS));
  private static final Pattern LEADING = Pattern.compile("^" + NUMBERS);

  private FirmwareRange() {}

  /** Tells whether the ranges rule a version out. What cannot be read rules nothing out. */
  static boolean excludes(String ranges, String version) {
    Matcher numbers = LEADING.matcher(version);
    if (!numbers.find()) {
      return false;
    }
    boolean any = false;
    for (Matcher range = RANGE.matcher(ranges); range.find(); any = true) {
      String highest = Objects.requireNonNullElse(range.group(2), range.group(1));
      if (compare(numbers.group(), range.group(1)) >= 0 && compare(numbers.group(), highest) <= 0) {
        return false;
      }
    }
    return any;
  }

  /** Compares as many numbers as the bound has: 8.9.9 takes in 8.9.9.1. */
  private static int compare(String version, String bound) {
    String[] ours = version.split("\\.", -1);
    String[] theirs = bound.split("\\.", -1);
    for (int i = 0; i < theirs.length; i++) {
      int order =
          new BigInteger(i < ours.length ? ours[i] : "0").compareTo(new BigInteger(theirs[i]));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
