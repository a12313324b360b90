package io.npukit.volcano;

import java.util.List;
import java.util.Objects;

/**
 * An entry of the {@code -Fault} list. A whole chip has at most one of each kind.
 *
 * @param chip the physical ID
 * @param kind the part that is faulty
 * @param level how the fault is handled, such as {@code SeparateNPU}
 * @param codes the driver's fault codes, if any
 */
public record ChipFault(int chip, Kind kind, String level, List<Code> codes) {
  /**
   * Copies the codes.
   *
   * @throws IllegalArgumentException if the physical ID is outside 0 to 255
   */
  public ChipFault {
    Decimals.checkChipId(chip);
    Objects.requireNonNull(kind, "kind");
    Objects.requireNonNull(level, "level");
    codes = List.copyOf(codes);
  }

  /** The part that is faulty. */
  public enum Kind {
    /** The chip itself: {@code CardUnhealthy}. */
    CARD,
    /** Its network port: {@code CardNetworkUnhealthy}. */
    NETWORK
  }

  /**
   * One fault code of the driver.
   *
   * @param code upper-case hexadecimal, such as {@code 80E18402}
   * @param timeMillis when it was raised, in Unix milliseconds; 0 if the writer did not say
   * @param level how this code alone is handled
   */
  public record Code(String code, long timeMillis, String level) {}
}
