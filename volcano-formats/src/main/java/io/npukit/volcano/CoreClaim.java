package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a scheduler chose for a pod that asks for AI cores: the annotation {@link #RESOURCE}. */
public sealed interface CoreClaim {
  /** The resource of a node with dynamic vNPUs, and the key of the claim. It is never renamed. */
  String RESOURCE = "huawei.com/npu-core";

  /** Returns the annotation's value. */
  String text();

  /** Returns the chips that the pod has, whole or in part. */
  ChipSet chips();

  /**
   * Reads the annotation's value, which may have 262,144 characters.
   *
   * @throws FormatException unless it is one slice, or a list that names each chip once
   */
  static CoreClaim parse(String text) throws FormatException {
    return CoreClaims.parse(text);
  }

  /**
   * One vNPU, written as in {@code 0-vir02}.
   *
   * @param chip the physical ID
   * @param template the driver's name for its size, which need not be one that we know
   */
  record Slice(int chip, String template) implements CoreClaim {
    static final Pattern TEMPLATE = Pattern.compile("vir[0-9]{1,2}(_[a-z0-9_]{1,25})?");

    /**
     * Checks the parts.
     *
     * @throws IllegalArgumentException if the ID is outside 0 to 255 or the name is malformed
     */
    public Slice {
      Decimals.checkChipId(chip);
      if (!TEMPLATE.matcher(template).matches()) {
        throw new IllegalArgumentException(
            "A template has a name such as vir02_1c, got " + Source.quote(template));
      }
    }

    @Override
    public String text() {
      return chip + "-" + template;
    }

    @Override
    public ChipSet chips() {
      return ChipSet.of(chip);
    }
  }

  /**
   * Whole chips, written as in {@code 0,1}.
   *
   * @param chips their physical IDs
   */
  record Whole(ChipSet chips) implements CoreClaim {
    /**
     * Checks the chips.
     *
     * @throws IllegalArgumentException if there are none
     */
    public Whole {
      if (chips.isEmpty()) {
        throw new IllegalArgumentException("A claim needs a chip. Bind other pods without one.");
      }
      chips.forEach(Decimals::checkChipId);
    }

    @Override
    public String text() {
      return chips.toList().stream().map(String::valueOf).collect(Collectors.joining(","));
    }
  }
}
