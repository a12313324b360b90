package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A kind of chip as Kubernetes knows it, and the names of its chips.
 *
 * @param name such as {@code Ascend910} (which covers A2 and A3), {@code Ascend310}, {@code
 *     Ascend310P} or {@code Ascend310B}
 */
public record DeviceType(String name) {
  static final String DOMAIN = "huawei.com/";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,39}");
  private static final Pattern ID = Pattern.compile("0|[1-9][0-9]{0,2}");
  private static final Pattern VNPU =
      Pattern.compile("(.{1,40})-[0-9]{1,3}c[.a-z0-9]{0,30}-[0-9]{1,10}-([0-9]{1,3})");
  private static final Pattern SEPARATORS = Pattern.compile("[,\\h\\v\\x{FEFF}]+");

  /**
   * Checks the name.
   *
   * @throws IllegalArgumentException unless it has 1 to 40 letters, digits, dots and dashes
   */
  public DeviceType {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "A device type is a bare name such as Ascend910, got " + Source.quote(name));
    }
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches();
  }

  /** Returns the extended resource, such as {@code huawei.com/Ascend910}. */
  public String resource() {
    return DOMAIN + name;
  }

  /**
   * Returns a chip's name, such as {@code Ascend910-4}.
   *
   * @throws IllegalArgumentException if the physical ID is outside 0 to 255
   */
  public String chipName(int id) {
    Decimals.checkChipId(id);
    return name + "-" + id;
  }

  /** Returns the chips' names, joined by commas and sorted as strings: 10 comes before 2. */
  public String join(ChipSet chips) {
    return chips.toList().stream().map(this::chipName).sorted().collect(Collectors.joining(","));
  }

  /**
   * Reads a list of chip names in any order; empty text is the empty set. People edit some of these
   * lists, so blanks, newlines, a byte order mark, letter case and spare commas do not matter.
   *
   * @throws FormatException for a malformed name, a chip of another type or a chip named twice
   */
  public ChipSet parse(String list) throws FormatException {
    String remedy = "Name each chip once, as in %s,%s.".formatted(chipName(0), chipName(1));
    return parse(new Source("the list of chips", Source.ANNOTATION_LIMIT, remedy), list);
  }

  ChipSet parse(Source source, String list) throws FormatException {
    source.checkSize(list);
    ChipSet chips = ChipSet.of();
    for (String word : words(list)) {
      int id = id(source, word);
      if (chips.contains(id)) {
        throw source.refuse("it names " + chipName(id) + " twice");
      }
      chips = chips.union(ChipSet.of(id));
    }
    return chips;
  }

  /** Reads a list in which a vNPU stands for its chip, so that a chip may come up twice. */
  ChipSet parseWithVnpus(Source source, String list) throws FormatException {
    source.checkSize(list);
    ChipSet chips = ChipSet.of();
    for (String word : words(list)) {
      chips = chips.union(ChipSet.of(id(source, wholeChip(word))));
    }
    return chips;
  }

  /** Turns a vNPU's name, such as Ascend910-2c-100-3, into its chip's, and leaves others alone. */
  static String wholeChip(String deviceName) {
    Matcher vnpu = VNPU.matcher(deviceName);
    return vnpu.matches() ? vnpu.group(1) + "-" + vnpu.group(2) : deviceName;
  }

  static boolean isVnpu(String deviceName) {
    return VNPU.matcher(deviceName).matches();
  }

  /** Returns the chips of this type in the list, and skips all else. */
  ChipSet wellFormed(String list) {
    return ChipSet.of(words(list).stream().flatMapToInt(word -> id(word).stream()).toArray());
  }

  int id(Source source, String chipName) throws FormatException {
    return id(chipName)
        .orElseThrow(
            () ->
                source.refuse(
                    "%s is not the name of an %s chip".formatted(Source.quote(chipName), name)));
  }

  private OptionalInt id(String chipName) {
    String prefix = name + "-";
    if (!chipName.regionMatches(true, 0, prefix, 0, prefix.length())) {
      return OptionalInt.empty();
    }
    String digits = chipName.substring(prefix.length());
    return ID.matcher(digits).matches() && Integer.parseInt(digits) <= Decimals.MAX_CHIP_ID
        ? OptionalInt.of(Integer.parseInt(digits))
        : OptionalInt.empty();
  }

  private static List<String> words(String list) {
    return SEPARATORS.splitAsStream(list).filter(word -> !word.isEmpty()).toList();
  }

  /** Only training chips have a network port, and the keys that go with it. */
  boolean isTraining() {
    return name.equals("Ascend910");
  }
}
