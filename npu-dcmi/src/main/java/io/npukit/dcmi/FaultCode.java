package io.npukit.dcmi;

import java.util.HexFormat;
import java.util.Locale;

/** A fault code. The driver's are unsigned 32-bit numbers; the vendor's tables add wider ones. */
public record FaultCode(long value) implements Comparable<FaultCode> {
  private static final int USUAL_DIGITS = 8;

  public FaultCode {
    if (value < 0) {
      throw new IllegalArgumentException("Fault code must be 0 or more, got " + value);
    }
  }

  /**
   * Reads hexadecimal digits in either case, with or without {@code 0x} and surrounding blanks.
   *
   * @throws IllegalArgumentException if the text is anything else
   */
  public static FaultCode parse(String hex) {
    String digits = hex.strip();
    if (digits.regionMatches(true, 0, "0x", 0, 2)) {
      digits = digits.substring(2);
    }
    String problem = "Fault code must be hexadecimal, such as 80E01801, got \"" + hex + "\"";
    if (digits.isEmpty()) {
      throw new IllegalArgumentException(problem);
    }
    try {
      return new FaultCode(HexFormat.fromHexDigitsToLong(digits));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(problem, e);
    }
  }

  @Override
  public int compareTo(FaultCode other) {
    return Long.compare(value, other.value);
  }

  /** Returns upper-case hexadecimal of at least 8 digits, such as {@code 80E01801}. */
  @Override
  public String toString() {
    String digits = Long.toHexString(value).toUpperCase(Locale.ROOT);
    return "0".repeat(Math.max(0, USUAL_DIGITS - digits.length())) + digits;
  }
}
