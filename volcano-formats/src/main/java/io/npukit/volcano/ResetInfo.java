package io.npukit.volcano;

import java.util.ArrayList;
import java.util.List;

/**
 * The chips that a node has failed to reset: the value of its annotation {@link #KEY}.
 *
 * @param thirdParty chips that wait for another system to reset them, as A3 chips do
 * @param manual chips that wait for an administrator
 */
public record ResetInfo(List<Device> thirdParty, List<Device> manual) {
  /** The key of the Node's annotation. */
  public static final String KEY = "ResetInfo";

  private static final String THIRD_PARTY = "ThirdPartyResetDevs";
  private static final String MANUAL = "ManualResetDevs";
  private static final Source SOURCE =
      new Source(
          "the Node's annotation " + KEY,
          Source.ANNOTATION_LIMIT,
          "Delete it; the node's device plugin writes it anew.");

  /** Copies the lists. */
  public ResetInfo {
    thirdParty = List.copyOf(thirdParty);
    manual = List.copyOf(manual);
  }

  /**
   * One chip, by each of the driver's IDs.
   *
   * @param cardId its card
   * @param deviceId its place on the card
   * @param associatedCardId the A3 card that resets together with its own; -1 if there is none
   * @param physicalId the number in {@code /dev/davinciN}
   * @param logicId its place among the chips that the driver sees
   */
  public record Device(
      int cardId, int deviceId, int associatedCardId, int physicalId, int logicId) {}

  /** Returns the bytes that the vendor's plugin would write. */
  public String toJson() {
    return new GoJson()
        .json(THIRD_PARTY, GoJson.array(thirdParty, ResetInfo::write))
        .json(MANUAL, GoJson.array(manual, ResetInfo::write))
        .toString();
  }

  /**
   * Reads up to 262,144 characters. A list that is absent or {@code null} is empty.
   *
   * @throws FormatException if the text is malformed, or a chip lacks one of its IDs
   */
  public static ResetInfo parse(String json) throws FormatException {
    JsonValue root = JsonValue.parse(SOURCE, json);
    return new ResetInfo(read(root.items(THIRD_PARTY)), read(root.items(MANUAL)));
  }

  private static String write(Device device) {
    return new GoJson()
        .number("CardId", device.cardId())
        .number("DeviceId", device.deviceId())
        .number("AssociatedCardId", device.associatedCardId())
        .number("PhyID", device.physicalId())
        .number("LogicID", device.logicId())
        .toString();
  }

  private static List<Device> read(List<JsonValue> items) throws FormatException {
    List<Device> devices = new ArrayList<>();
    for (JsonValue item : items) {
      devices.add(
          new Device(
              item.field("CardId").int32(),
              item.field("DeviceId").int32(),
              item.field("AssociatedCardId").int32(),
              item.field("PhyID").int32(),
              item.field("LogicID").int32()));
    }
    return devices;
  }
}
