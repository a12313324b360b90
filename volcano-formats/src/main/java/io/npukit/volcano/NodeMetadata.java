package io.npukit.volcano;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The annotations in which a v7.3 node lists its chips.
 *
 * @param type the kind of chip
 * @param chips every chip, healthy or not, by physical ID
 * @param slot the node's place in a super pod
 * @param a3 whether the node is an A3 server
 */
public record NodeMetadata(
    DeviceType type, Map<Integer, Address> chips, SuperPodSlot slot, boolean a3) {
  private static final String CHIPS = "baseDeviceInfos";
  private static final String SUPER_POD = "superPodID";
  private static final String SERVER_INDEX = "serverIndex";
  private static final String SERVER_TYPE = "serverType";
  private static final String A3_SERVER = "A3";
  private static final Pattern LEFTOVER =
      Pattern.compile(
          "huawei\\.com/(npu-core|Ascend[0-9]{3}[A-Z]?"
              + "(-Unhealthy|-NetworkUnhealthy|-[0-9]+c[.a-z0-9]*)?)");
  private static final Source SOURCE =
      new Source("the Node's " + CHIPS, Source.ANNOTATION_LIMIT, Source.RESTART_PLUGIN);
  private static final Source SLOT_SOURCE =
      new Source("the Node's annotations", Source.ANNOTATION_LIMIT, Source.RESTART_PLUGIN);

  /**
   * Copies the chips, into ascending order of ID.
   *
   * @throws IllegalArgumentException if a physical ID is outside 0 to 255
   */
  public NodeMetadata {
    chips = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(chips)));
    chips.keySet().forEach(Decimals::checkChipId);
  }

  /**
   * How other chips reach a chip.
   *
   * @param ip the address of its network port; empty if it has none
   * @param superDeviceId its ID within an A3 super pod, else 0
   */
  public record Address(String ip, long superDeviceId) {
    /**
     * Checks the ID.
     *
     * @throws IllegalArgumentException if it is no unsigned 32-bit number
     */
    public Address {
      Decimals.check("A super device ID", superDeviceId, Decimals.MAX_UNSIGNED_32);
    }
  }

  /** Returns the four annotations, in the bytes that the vendor's plugin would write. */
  public Map<String, String> toAnnotations() {
    Map<String, Address> byName = new HashMap<>();
    chips.forEach((id, address) -> byName.put(type.chipName(id), address));
    return Map.of(
        CHIPS, GoJson.map(byName, NodeMetadata::write),
        SUPER_POD, Integer.toString(slot.superPodId()),
        SERVER_INDEX, Integer.toString(slot.serverIndex()),
        SERVER_TYPE, a3 ? A3_SERVER : "");
  }

  /**
   * Reads a Node's annotations. A part of the slot that is absent counts as unknown, and a chip
   * that is split into vNPUs is left out.
   *
   * @return empty if they list no whole chips, as on a v3.0 node
   * @throws FormatException if one of the four is malformed, or the chips are of several types
   */
  public static Optional<NodeMetadata> from(Map<String, String> annotations)
      throws FormatException {
    Optional<String> chip =
        devices(annotations).keySet().stream()
            .filter(name -> VnpuName.parse(name).isEmpty())
            .findFirst();
    return chip.isEmpty() ? Optional.empty() : from(typeOf(chip.get()), annotations);
  }

  /**
   * Reads the chips of a type that the caller knows, as it must if the type is renamed. Otherwise
   * as {@link #from(Map)}.
   *
   * @throws FormatException if one of the four is malformed, or a chip is of another type
   */
  public static Optional<NodeMetadata> from(DeviceType type, Map<String, String> annotations)
      throws FormatException {
    Map<String, JsonValue> byName = new HashMap<>(devices(annotations));
    byName.keySet().removeIf(type::isVnpu);
    if (byName.isEmpty()) {
      return Optional.empty();
    }
    Map<Integer, Address> chips = new HashMap<>();
    for (Map.Entry<String, JsonValue> chip : byName.entrySet()) {
      chips.put(type.id(SOURCE, chip.getKey()), read(chip.getValue()));
    }
    SuperPodSlot slot =
        new SuperPodSlot(
            number(annotations, SUPER_POD, SuperPodSlot.UNKNOWN.superPodId()),
            number(annotations, SERVER_INDEX, SuperPodSlot.UNKNOWN.serverIndex()));
    boolean a3 = A3_SERVER.equals(annotations.get(SERVER_TYPE));
    return Optional.of(new NodeMetadata(type, chips, slot, a3));
  }

  /**
   * Returns whether a plugin should delete this Node annotation at start. Old plugins published
   * their lists there, and Volcano would take one in place of a key that the ConfigMap lacks.
   */
  public static boolean isLeftover(String annotationKey) {
    return LEFTOVER.matcher(annotationKey).matches();
  }

  private static Map<String, JsonValue> devices(Map<String, String> annotations)
      throws FormatException {
    String json = annotations.get(CHIPS);
    return json == null ? Map.of() : JsonValue.parse(SOURCE, json).members();
  }

  private static DeviceType typeOf(String chipName) throws FormatException {
    String name = chipName.substring(0, Math.max(0, chipName.lastIndexOf('-')));
    if (!DeviceType.isName(name)) {
      throw SOURCE.refuse(Source.quote(chipName) + " is not the name of a chip");
    }
    return new DeviceType(name);
  }

  private static String write(Address address) {
    return new GoJson()
        .text("IP", address.ip())
        .number("SuperDeviceID", address.superDeviceId())
        .toString();
  }

  private static Address read(JsonValue json) throws FormatException {
    Optional<JsonValue> id = json.optional("SuperDeviceID");
    return new Address(
        json.textOrEmpty("IP"), id.isPresent() ? id.get().number(0, Decimals.MAX_UNSIGNED_32) : 0);
  }

  private static int number(Map<String, String> annotations, String key, int absent)
      throws FormatException {
    String text = annotations.getOrDefault(key, "");
    return text.isEmpty()
        ? absent
        : (int) Decimals.parse(SLOT_SOURCE, key, text, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }
}
