package io.npukit.volcano;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * A pod's chips and their addresses: the value of {@link DeviceType#configurationKey}. The v3.0
 * form has none of the optional parts, and the v7.3 form has them all.
 *
 * @param podName the pod's name
 * @param serverId the node's IP address in v3.0, the pod's UID in v7.3
 * @param hostIp the node's IP address
 * @param superPodId as in {@link SuperPodSlot}
 * @param devices the chips, which are put in ascending order of ID
 */
public record PodConfiguration(
    String podName,
    String serverId,
    Optional<String> hostIp,
    OptionalInt superPodId,
    List<Device> devices) {
  private static final Source SOURCE =
      new Source(
          "the annotation " + PodAnnotations.CONFIGURATION,
          Source.ANNOTATION_LIMIT,
          "Create the pod again without it; the node writes it.");

  /** Copies and sorts the devices. */
  public PodConfiguration {
    devices = devices.stream().sorted(Comparator.comparingInt(Device::id)).toList();
  }

  /**
   * One chip of a pod. The vendor writes a vNPU under the ID of its chip, never its own. A dynamic
   * one looks like the whole chip. A static one has no super device ID, and the address {@code
   * 127.0.0.1}, or none on an inference server.
   *
   * @param id the physical ID
   * @param ip the address of its network port; empty if it has none
   * @param superDeviceId its ID within an A3 super pod; -2 if the node could not find it
   */
  public record Device(int id, String ip, OptionalLong superDeviceId) {
    private static final long NOT_FOUND = -2;

    /**
     * Checks the IDs.
     *
     * @throws IllegalArgumentException if the physical ID is outside 0 to 255, or the super device
     *     ID is outside -2 to 4294967295
     */
    public Device {
      Decimals.checkChipId(id);
      long superId = superDeviceId.orElse(NOT_FOUND);
      if (superId < NOT_FOUND || superId > Decimals.MAX_UNSIGNED_32) {
        throw new IllegalArgumentException(
            "A super device ID must be -2 to 4294967295, got " + superId);
      }
    }

    /** Returns the fields, to which a rank table adds its own. */
    GoJson fields() {
      GoJson json = new GoJson().text("device_id", Integer.toString(id)).text("device_ip", ip);
      superDeviceId.ifPresent(known -> json.text("super_device_id", Long.toString(known)));
      return json;
    }

    static Device read(JsonValue json) throws FormatException {
      Optional<JsonValue> superId = json.optional("super_device_id");
      return new Device(
          (int) json.field("device_id").number(0, Decimals.MAX_CHIP_ID),
          json.textOrEmpty("device_ip"),
          superId.isPresent()
              ? OptionalLong.of(superId.get().number(NOT_FOUND, Decimals.MAX_UNSIGNED_32))
              : OptionalLong.empty());
    }
  }

  /** Returns the bytes that the vendor's plugin would write. */
  public String toJson() {
    GoJson json = new GoJson().text("pod_name", podName).text("server_id", serverId);
    hostIp.ifPresent(address -> json.text("host_ip", address));
    superPodId.ifPresent(id -> json.number("super_pod_id", id));
    return json.json("devices", GoJson.array(devices, device -> device.fields().toString()))
        .toString();
  }

  /**
   * Reads either dialect.
   *
   * @throws FormatException if the text is malformed
   */
  public static PodConfiguration parse(String json) throws FormatException {
    JsonValue root = JsonValue.parse(SOURCE, json);
    List<Device> devices = new ArrayList<>();
    for (JsonValue device : root.items("devices")) {
      devices.add(Device.read(device));
    }
    Optional<JsonValue> hostIp = root.optional("host_ip");
    Optional<JsonValue> superPod = root.optional("super_pod_id");
    return new PodConfiguration(
        root.field("pod_name").text(),
        root.field("server_id").text(),
        hostIp.isPresent() ? Optional.of(hostIp.get().text()) : Optional.empty(),
        superPod.isPresent() ? OptionalInt.of(superPod.get().int32()) : OptionalInt.empty(),
        devices);
  }
}
