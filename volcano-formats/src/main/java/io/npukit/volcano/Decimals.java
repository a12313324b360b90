package io.npukit.volcano;

import java.math.BigInteger;
import java.util.OptionalLong;
import java.util.regex.Pattern;

/** Whole numbers in ASCII digits, and the ranges that the formats give them. */
final class Decimals {
  static final int MAX_CHIP_ID = 255;
  static final long MAX_UNSIGNED_32 = 0xFFFF_FFFFL;

  private static final Pattern DIGITS = Pattern.compile("-?[0-9]{1,19}");

  private Decimals() {}

  /** Returns the number, unless the text is no number from {@code min} to {@code max}. */
  static OptionalLong within(String text, long min, long max) {
    if (!DIGITS.matcher(text).matches()) {
      return OptionalLong.empty();
    }
    BigInteger number = new BigInteger(text);
    long value = number.longValue();
    return number.bitLength() < Long.SIZE && value >= min && value <= max
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  static long parse(Source source, String field, String text, long min, long max)
      throws FormatException {
    return within(text, min, max)
        .orElseThrow(
            () ->
                source.refuse(
                    "%s is %s, not a whole number from %s to %s"
                        .formatted(field, Source.quote(text), min, max)));
  }

  static void checkChipId(int id) {
    check("A physical chip ID", id, MAX_CHIP_ID);
  }

  static void check(String what, long value, long max) {
    if (value < 0 || value > max) {
      throw new IllegalArgumentException("%s must be 0 to %s, got %s".formatted(what, max, value));
    }
  }
}
