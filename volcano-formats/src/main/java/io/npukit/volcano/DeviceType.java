package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A kind of chip as Kubernetes knows it, and the names of its chips. A renamed type writes its new
 * names, and reads the standard ones too, which pods from before the change still carry.
 *
 * @param name such as {@code Ascend910} (which covers A2 and A3), {@code Ascend310}, {@code
 *     Ascend310P} or {@code Ascend310B}; renaming leaves it alone
 * @param resource the extended resource, such as {@code huawei.com/Ascend910}
 * @param prefix what comes before the ID in a chip's name, such as {@code Ascend910-}
 * @param configurationKey the key of the annotation that holds a {@link PodConfiguration}
 */
public record DeviceType(String name, String resource, String prefix, String configurationKey) {
  static final String DOMAIN = "huawei.com/";

  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,39}");
  private static final Pattern ID = Pattern.compile("0|[1-9][0-9]{0,2}");
  private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.-]{0,40}");
  private static final String LABEL = "[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?";
  private static final Pattern KEY =
      Pattern.compile(
          "(%s(\\.%s){0,15}/)?[A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?"
              .formatted(LABEL, LABEL));
  private static final Pattern SEPARATORS = Pattern.compile("[,\\h\\v\\x{FEFF}]+");

  /**
   * Checks the names.
   *
   * @throws IllegalArgumentException unless the name and the prefix are of letters, digits, dots
   *     and dashes, and Kubernetes would take the resource and the key
   */
  public DeviceType {
    if (!isName(name)) {
      throw new IllegalArgumentException(
          "A device type is a bare name such as Ascend910, got " + Source.quote(name));
    }
    if (!isResource(resource) || !PREFIX.matcher(prefix).matches() || !isKey(configurationKey)) {
      throw new IllegalArgumentException(
          "A device type has names such as example.com/npu, npu- and example.com/chips, got %s, %s and %s"
              .formatted(
                  Source.quote(resource), Source.quote(prefix), Source.quote(configurationKey)));
    }
  }

  /**
   * Makes a type with the standard names.
   *
   * @throws IllegalArgumentException unless the name has 1 to 40 letters, digits, dots and dashes,
   *     and starts and ends with a letter or a digit
   */
  public DeviceType(String name) {
    this(name, DOMAIN + name, name + "-", PodAnnotations.CONFIGURATION);
  }

  static boolean isName(String name) {
    return NAME.matcher(name).matches() && isKey(name);
  }

  static boolean isKey(String key) {
    return KEY.matcher(key).matches();
  }

  /** The kubelet refuses a resource without a domain, or in Kubernetes' own. */
  static boolean isResource(String resource) {
    return isKey(resource)
        && resource.contains("/")
        && !resource.contains("kubernetes.io/")
        && !resource.startsWith("requests.");
  }

  /**
   * Returns this type under other names, as {@link NameCustomization} gives them.
   *
   * @param prefix replaces the name and its dash, so it needs a dash of its own to keep one
   * @param configurationKey empty for the standard key
   * @throws IllegalArgumentException if a name is malformed
   */
  public DeviceType renamed(String resource, String prefix, Optional<String> configurationKey) {
    return new DeviceType(
        name, resource, prefix, configurationKey.orElse(PodAnnotations.CONFIGURATION));
  }

  /** Returns this type under its standard names. */
  public DeviceType standard() {
    return new DeviceType(name);
  }

  /**
   * Returns the text with the prefix in place of the standard one. The vendor does this to the IDs
   * of shared chips and to the label {@code servertype}: {@code Ascend910-32} changes, and {@code
   * Ascend910B-20} does not.
   */
  public String rename(String text) {
    return text.replace(name + "-", prefix);
  }

  /**
   * Returns a chip's name, such as {@code Ascend910-4}.
   *
   * @throws IllegalArgumentException if the physical ID is outside 0 to 255
   */
  public String chipName(int id) {
    Decimals.checkChipId(id);
    return prefix + id;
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
      chips = chips.union(ChipSet.of(chipBehind(source, word)));
    }
    return chips;
  }

  /** Returns the chips of this type that the list names, whole or by a vNPU, and skips all else. */
  ChipSet wellFormed(String list) {
    return ChipSet.of(words(list).stream().flatMapToInt(word -> id(word, true).stream()).toArray());
  }

  boolean isVnpu(String deviceName) {
    return id(deviceName, true).isPresent() && id(deviceName, false).isEmpty();
  }

  int id(Source source, String chipName) throws FormatException {
    return id(chipName, false).orElseThrow(() -> noChip(source, chipName));
  }

  /** Returns the ID of a chip, or of the chip from which a vNPU is cut. */
  int chipBehind(Source source, String deviceName) throws FormatException {
    return id(deviceName, true).orElseThrow(() -> noChip(source, deviceName));
  }

  private FormatException noChip(Source source, String deviceName) {
    return source.refuse(
        "%s is not the name of an %s chip".formatted(Source.quote(deviceName), name));
  }

  private OptionalInt id(String deviceName, boolean orVnpu) {
    for (String start : List.of(prefix, name + "-")) {
      if (deviceName.regionMatches(true, 0, start, 0, start.length())) {
        String rest = deviceName.substring(start.length());
        Matcher vnpu = VnpuName.TAIL.matcher(rest);
        String digits = orVnpu && vnpu.matches() ? vnpu.group(3) : rest;
        if (ID.matcher(digits).matches() && Integer.parseInt(digits) <= Decimals.MAX_CHIP_ID) {
          return OptionalInt.of(Integer.parseInt(digits));
        }
      }
    }
    return OptionalInt.empty();
  }

  static List<String> words(String list) {
    return SEPARATORS.splitAsStream(list).filter(word -> !word.isEmpty()).toList();
  }

  /** Only training chips have a network port, and the keys that go with it. */
  boolean isTraining() {
    return name.equals("Ascend910");
  }
}
