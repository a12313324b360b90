package io.npukit.volcano;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The vendor's file {@link #PATH}, which gives resources and chips other names. Immutable. */
public final class NameCustomization {
  /** Where the vendor's plugin looks for the file. */
  public static final String PATH = "/usr/local/deviceNameCustomization.json";

  /** Renames nothing, as on a node without the file. */
  public static final NameCustomization NONE = new NameCustomization(Map.of());

  private static final String TYPE = "ResourceType";
  private static final List<String> TYPES = List.of("Ascend910", "Ascend310", "Ascend310P");
  private static final Source SOURCE =
      new Source(
          "deviceNameCustomization.json",
          64 * 1024,
          "Correct the file, or remove it to keep the standard names.");
  private static final Field RESOURCE =
      new Field(
          "DevicePublicType",
          Pattern.compile("[a-zA-Z][a-zA-Z0-9./]{8,30}[a-zA-Z0-9]"),
          "a lower-case domain, a slash and a name, of 10 to 32 letters, digits and dots in all,"
              + " as in example.com/npu");
  private static final Field PREFIX =
      new Field(
          "DevicePublicNamePre",
          Pattern.compile("[a-zA-Z][a-zA-Z0-9-]{1,15}"),
          "2 to 16 letters, digits and dashes that start with a letter, as in npu-");
  private static final Field CONFIGURATION =
      new Field(
          "PodConfigurationName",
          Pattern.compile("[a-zA-Z][a-zA-Z0-9./-]{8,61}[a-zA-Z0-9]"),
          "an annotation's key of 10 to 63 letters, digits, dots and dashes, with any domain in"
              + " lower case, as in example.com/npu-configuration");

  private final Map<String, DeviceType> renamed;

  private NameCustomization(Map<String, DeviceType> renamed) {
    this.renamed = Map.copyOf(renamed);
  }

  /**
   * Reads the file, which may have 65,536 characters. A byte order mark, blank space, and the
   * letter case of keys and of {@code ResourceType} do not matter; new names keep their case. As in
   * the vendor's plugin, unknown keys are ignored and the last entry for a type counts. The file in
   * the vendor's image, whose one entry is left blank, renames nothing.
   *
   * @throws FormatException if any entry breaks the vendor's rules, or has a name that Kubernetes
   *     would refuse
   */
  public static NameCustomization parse(String text) throws FormatException {
    Map<String, DeviceType> renamed = new HashMap<>();
    List<JsonValue> entries = JsonValue.parse(SOURCE, text).items();
    if (entries.size() == 1 && isBlank(entry(0), entries.get(0))) {
      return NONE;
    }
    for (int index = 0; index < entries.size(); index++) {
      DeviceType type = read(entry(index), entries.get(index));
      renamed.put(type.name(), type);
    }
    return new NameCustomization(renamed);
  }

  /**
   * Returns the type under its new names, or unchanged if the file has no entry for its {@link
   * DeviceType#name}. There never is one for static vNPUs, mixed cards or {@code davinci-mini}.
   */
  public DeviceType apply(DeviceType type) {
    return renamed.getOrDefault(type.name(), type);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof NameCustomization names && renamed.equals(names.renamed);
  }

  @Override
  public int hashCode() {
    return renamed.hashCode();
  }

  @Override
  public String toString() {
    return TYPES.stream().filter(renamed::containsKey).map(renamed::get).toList().toString();
  }

  private static String entry(int index) {
    return "entry " + (index + 1);
  }

  /** The type's key must be there, or an entry whose keys are all misspelt would pass as blank. */
  private static boolean isBlank(String entry, JsonValue fields) throws FormatException {
    for (String key : List.of(TYPE, RESOURCE.key(), PREFIX.key(), CONFIGURATION.key())) {
      if (!text(entry, fields, key).isEmpty()) {
        return false;
      }
    }
    return fields.optionalInAnyCase(TYPE).isPresent();
  }

  private static DeviceType read(String entry, JsonValue fields) throws FormatException {
    String given = text(entry, fields, TYPE);
    String name =
        TYPES.stream()
            .filter(given::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(() -> refuse(entry, TYPE, given, "Ascend910, Ascend310 or Ascend310P"));
    String resource = RESOURCE.read(entry, fields);
    if (!DeviceType.isResource(resource)) {
      throw RESOURCE.refusal(entry, resource);
    }
    String prefix = PREFIX.read(entry, fields);
    Optional<String> key = Optional.empty();
    if (!text(entry, fields, CONFIGURATION.key()).isEmpty()) {
      key = Optional.of(CONFIGURATION.read(entry, fields));
      if (!DeviceType.isKey(key.get())) {
        throw CONFIGURATION.refusal(entry, key.get());
      }
    }
    DeviceType type = new DeviceType(name);
    // The vendor checks the key in every entry, but uses it only in this one.
    return type.renamed(resource, prefix, type.isTraining() ? key : Optional.empty());
  }

  /** Returns a field's text, which is empty if the field is absent. */
  private static String text(String entry, JsonValue fields, String key) throws FormatException {
    Optional<JsonValue> value = fields.named(entry).optionalInAnyCase(key);
    return value.isPresent() ? value.get().named(key + " of " + entry).text().strip() : "";
  }

  private static FormatException refuse(String entry, String key, String value, String rule) {
    String found = value.isEmpty() ? "no " + key : "the " + key + " " + Source.quote(value);
    return SOURCE.refuse("%s has %s; it must be %s".formatted(entry, found, rule));
  }

  /** A key of an entry, the vendor's pattern for its value, and the whole rule in words. */
  private record Field(String key, Pattern pattern, String rule) {
    String read(String entry, JsonValue fields) throws FormatException {
      String value = text(entry, fields, key);
      if (!pattern.matcher(value).matches()) {
        throw refusal(entry, value);
      }
      return value;
    }

    FormatException refusal(String entry, String value) {
      return refuse(entry, key, value, rule);
    }
  }
}
