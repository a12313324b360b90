package io.npukit.volcano;

import io.npukit.allocator.ChipSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What a node says about its chips: the meaning of {@link DeviceInfo#deviceList}.
 *
 * @param type the kind of chip
 * @param free healthy chips that no pod holds, including those with an unhealthy port
 * @param unhealthy unhealthy chips, in use or not
 * @param networkUnhealthy chips with an unhealthy port; written only for {@code Ascend910}
 * @param recovering chips that are being reset; written only for {@code Ascend910}
 * @param faults the reasons, in the order in which they are written
 */
public record ChipLists(
    DeviceType type,
    ChipSet free,
    ChipSet unhealthy,
    ChipSet networkUnhealthy,
    ChipSet recovering,
    List<ChipFault> faults) {
  static final String NETWORK_UNHEALTHY = "-NetworkUnhealthy";

  private static final String UNHEALTHY = "-Unhealthy";
  private static final String RECOVERING = "-Recovering";
  private static final String FAULT = "-Fault";
  private static final Source SOURCE =
      new Source(
          "the device list",
          Source.CONFIG_MAP_LIMIT,
          "Check that the node's device plugin is running and serves one type of chip.");

  /** Copies the faults. */
  public ChipLists {
    faults = List.copyOf(faults);
  }

  /**
   * Returns the keys that v7.3 writes, in ascending order. A v3.0 reader ignores the extra ones.
   */
  public Map<String, String> toDeviceList() {
    String resource = type.resource();
    Map<String, String> deviceList = new TreeMap<>();
    deviceList.put(resource, type.join(free));
    deviceList.put(resource + UNHEALTHY, type.join(unhealthy));
    deviceList.put(resource + FAULT, FaultList.write(type, faults));
    if (type.isTraining()) {
      deviceList.put(resource + NETWORK_UNHEALTHY, type.join(networkUnhealthy));
      deviceList.put(resource + RECOVERING, type.join(recovering));
    }
    return Collections.unmodifiableMap(deviceList);
  }

  /**
   * Reads the keys of either dialect. The free list and {@code -Unhealthy} must be there; another
   * list is empty if its key is absent. Trouble with a vNPU counts as trouble with its chip. The
   * {@code -Fault} list may have 1,048,576 characters.
   *
   * @throws FormatException if a list is malformed or missing, as in the blank form that v3.0
   *     writes at start, or if there are free lists of several types
   */
  public static ChipLists from(Map<String, String> deviceList) throws FormatException {
    return from(typeOf(deviceList), deviceList);
  }

  /**
   * Reads the keys of a type that the caller knows, as it must if the type is renamed. Otherwise as
   * {@link #from(Map)}.
   *
   * @throws FormatException if a list is malformed or missing
   */
  public static ChipLists from(DeviceType type, Map<String, String> deviceList)
      throws FormatException {
    for (String key : List.of(type.resource(), type.resource() + UNHEALTHY)) {
      if (!deviceList.containsKey(key)) {
        throw SOURCE.refuse("it has no key " + key);
      }
    }
    return new ChipLists(
        type,
        chips(deviceList, type, ""),
        chips(deviceList, type, UNHEALTHY),
        chips(deviceList, type, NETWORK_UNHEALTHY),
        chips(deviceList, type, RECOVERING),
        FaultList.read(type, faultList(deviceList, type)));
  }

  private static DeviceType typeOf(Map<String, String> deviceList) throws FormatException {
    List<String> names =
        deviceList.keySet().stream()
            .filter(key -> key.startsWith(DeviceType.DOMAIN + "Ascend"))
            .map(key -> key.substring(DeviceType.DOMAIN.length()))
            .filter(DeviceType::isName)
            .filter(
                name ->
                    Stream.of(UNHEALTHY, NETWORK_UNHEALTHY, RECOVERING, FAULT)
                        .noneMatch(name::endsWith))
            .sorted()
            .toList();
    if (names.isEmpty()) {
      throw SOURCE.refuse("it has no free list, such as huawei.com/Ascend910");
    }
    // A key that only extends the first is a kind of list that we do not know.
    String first = names.get(0);
    for (String name : names) {
      if (!name.equals(first) && !name.startsWith(first + "-")) {
        throw SOURCE.refuse("it lists both %s and %s".formatted(first, name));
      }
    }
    return new DeviceType(first);
  }

  private static ChipSet chips(Map<String, String> deviceList, DeviceType type, String suffix)
      throws FormatException {
    String key = type.resource() + suffix;
    Source source = new Source("the list " + key, Source.ANNOTATION_LIMIT, Source.RESTART_PLUGIN);
    String list = deviceList.getOrDefault(key, "");
    return suffix.isEmpty() ? type.parse(source, list) : type.parseWithVnpus(source, list);
  }

  private static String faultList(Map<String, String> deviceList, DeviceType type) {
    // On Ascend 310 nodes the vendor's v7.3 plugin writes its faults under the key of the 310P.
    String misplaced =
        type.name().equals("Ascend310")
            ? deviceList.getOrDefault(type.resource() + "P" + FAULT, "")
            : "";
    return deviceList.getOrDefault(type.resource() + FAULT, misplaced);
  }
}
