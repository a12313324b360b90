package io.npukit.volcano;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The value of {@link DeviceInfoConfigMap#DEVICE_INFO}. Its readers take up to 1,048,576
 * characters.
 *
 * @param deviceList the lists as text; {@link ChipLists} makes and reads them. Keep backspace and
 *     form feed out of them: Go versions escape these differently, and so disagree on the check
 *     code
 * @param updateTime when it was written, in Unix seconds
 * @param slot the node's place in a super pod; empty in the v3.0 form
 */
public record DeviceInfo(
    Map<String, String> deviceList, long updateTime, Optional<SuperPodSlot> slot) {
  private static final Source SOURCE =
      new Source(DeviceInfoConfigMap.DEVICE_INFO, Source.CONFIG_MAP_LIMIT, Source.RESTART_PLUGIN);

  /** Copies the lists. */
  public DeviceInfo {
    deviceList = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(deviceList)));
  }

  /** Returns the bytes that the vendor's plugin would write: one line, with its check code. */
  public String toJson() {
    String checked = checkedJson();
    GoJson json = new GoJson().json("DeviceInfo", checked);
    slot.ifPresent(
        known ->
            json.number("SuperPodID", known.superPodId())
                .number("ServerIndex", known.serverIndex()));
    return json.text("CheckCode", sha256(checked)).toString();
  }

  /**
   * Returns the SHA-256 of the lists and the time, in lower-case hexadecimal. It does not cover the
   * slot. It shows up accidents, not forgery: anyone can compute it.
   */
  public String checkCode() {
    return sha256(checkedJson());
  }

  /**
   * Reads either dialect, in any layout, and verifies its check code.
   *
   * @throws FormatException if the text is malformed, or its code is missing or wrong
   */
  public static DeviceInfo parse(String json) throws FormatException {
    JsonValue root = JsonValue.parse(SOURCE, json);
    DeviceInfo info = read(root);
    if (!root.field("CheckCode").text().equals(info.checkCode())) {
      throw SOURCE.refuse("its CheckCode does not match, so it was changed after it was written");
    }
    return info;
  }

  /**
   * Reads either dialect and ignores its check code, as the v7.3 scheduler does.
   *
   * @throws FormatException if the text is malformed
   */
  public static DeviceInfo parseUnverified(String json) throws FormatException {
    return read(JsonValue.parse(SOURCE, json));
  }

  private static DeviceInfo read(JsonValue root) throws FormatException {
    JsonValue info = root.field("DeviceInfo");
    Map<String, String> deviceList = new HashMap<>();
    for (Map.Entry<String, JsonValue> list : info.members("DeviceList").entrySet()) {
      deviceList.put(list.getKey(), list.getValue().text());
    }
    long updateTime = info.field("UpdateTime").number(Long.MIN_VALUE, Long.MAX_VALUE);
    return new DeviceInfo(deviceList, updateTime, slot(root));
  }

  private static Optional<SuperPodSlot> slot(JsonValue root) throws FormatException {
    Optional<JsonValue> id = root.optional("SuperPodID");
    if (id.isEmpty()) {
      return Optional.empty();
    }
    Optional<JsonValue> index = root.optional("ServerIndex");
    int serverIndex = index.isPresent() ? index.get().int32() : SuperPodSlot.UNKNOWN.serverIndex();
    return Optional.of(new SuperPodSlot(id.get().int32(), serverIndex));
  }

  private String checkedJson() {
    return new GoJson()
        .json("DeviceList", GoJson.map(deviceList, GoJson::string))
        .number("UpdateTime", updateTime)
        .toString();
  }

  private static String sha256(String text) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      return HexFormat.of().formatHex(digest.digest(text.getBytes(StandardCharsets.UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime lacks SHA-256, which all must have", e);
    }
  }
}
