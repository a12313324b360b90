package io.npukit.volcano;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a vNPU. {@link PodAnnotations#REAL} has {@code Ascend310P-2c-100-0_1} for a dynamic
 * one. Without the group it is the device ID of a static one. {@link NameCustomization} changes
 * neither.
 *
 * @param type the {@link DeviceType#name} of its chip
 * @param suffix its size, such as {@code 2c.1cpu}
 * @param id the number in {@code /dev/vdavinciN}
 * @param chip the physical ID of its chip
 * @param group its resource group on that chip
 */
public record VnpuName(String type, String suffix, int id, int chip, OptionalInt group) {
  private static final String SUFFIX = "[0-9]{1,3}c[.a-z0-9]{0,30}";

  /** What follows the type and its dash. The groups are the suffix, ID, chip and group. */
  static final Pattern TAIL =
      Pattern.compile("(" + SUFFIX + ")-([0-9]{1,10})-([0-9]{1,3})(?:_([0-9]{1,10}))?");

  private static final Pattern NAME = Pattern.compile("(.{1,40})-" + TAIL.pattern());

  /**
   * Checks the parts.
   *
   * @throws IllegalArgumentException if the type or the suffix is malformed, a number is negative,
   *     or the physical ID is over 255
   */
  public VnpuName {
    if (!DeviceType.isName(type) || !suffix.matches(SUFFIX)) {
      throw new IllegalArgumentException(
          "A vNPU has a type such as Ascend310P and a suffix such as 2c.1cpu, got %s and %s"
              .formatted(Source.quote(type), Source.quote(suffix)));
    }
    Decimals.check("A vNPU's ID", id, Integer.MAX_VALUE);
    Decimals.checkChipId(chip);
    Decimals.check("A vNPU's group", group.orElse(0), Integer.MAX_VALUE);
  }

  /**
   * Reads one name. A group over {@link Integer#MAX_VALUE}, such as the driver's 4294967295 for
   * "any", counts as none.
   *
   * @return empty for all other text, such as the name of a whole chip
   */
  public static Optional<VnpuName> parse(String text) {
    Matcher parts = NAME.matcher(text);
    if (!parts.matches() || !DeviceType.isName(parts.group(1))) {
      return Optional.empty();
    }
    OptionalInt id = number(parts.group(3), Integer.MAX_VALUE);
    OptionalInt chip = number(parts.group(4), Decimals.MAX_CHIP_ID);
    if (id.isEmpty() || chip.isEmpty()) {
      return Optional.empty();
    }
    OptionalInt group =
        parts.group(5) == null ? OptionalInt.empty() : number(parts.group(5), Integer.MAX_VALUE);
    return Optional.of(
        new VnpuName(parts.group(1), parts.group(2), id.getAsInt(), chip.getAsInt(), group));
  }

  /** Returns the name as the vendor's plugin writes it. */
  public String text() {
    String deviceId = type + "-" + suffix + "-" + id + "-" + chip;
    return group.isPresent() ? deviceId + "_" + group.getAsInt() : deviceId;
  }

  private static OptionalInt number(String digits, int max) {
    OptionalLong number = Decimals.within(digits, 0, max);
    return number.isPresent() ? OptionalInt.of((int) number.getAsLong()) : OptionalInt.empty();
  }
}
