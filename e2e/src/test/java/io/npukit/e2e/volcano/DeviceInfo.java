package io.npukit.e2e.volcano;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The data of one version of the device-info ConfigMap, read as a scheduler reads it. It uses
 * nothing of {@code volcano-formats}, so that a mistake there cannot cancel out.
 */
record DeviceInfo(Map<String, String> data) {
  static final String CONFIG = "DeviceInfoCfg";
  static final String SEPARATED = "ManuallySeparateNPU";

  /** Writes as Go does, for text without angle brackets, ampersands and control characters. */
  private static final Gson GSON = new GsonBuilder().disableHtmlEscaping().create();

  static DeviceInfo of(JsonObject configMap) {
    return new DeviceInfo(Admin.strings(configMap, "data"));
  }

  /** Returns a {@code DeviceInfoCfg} with its check code, and {@code extras} before that. */
  static String config(Map<String, String> deviceList, long updateTime, String extras) {
    String info = canonical(deviceList, updateTime);
    return "{\"DeviceInfo\":" + info + "," + extras + "\"CheckCode\":\"" + sha256(info) + "\"}";
  }

  String config() {
    return data.getOrDefault(CONFIG, "{}");
  }

  Map<String, String> deviceList() {
    return Admin.strings(json(), "DeviceInfo", "DeviceList");
  }

  long updateTime() {
    return Long.parseLong("0" + Admin.text(json(), "DeviceInfo", "UpdateTime"));
  }

  boolean hasValidCheckCode() {
    return Admin.text(json(), "CheckCode").equals(sha256(canonical(deviceList(), updateTime())));
  }

  List<Integer> free() {
    return chips("");
  }

  List<Integer> unhealthy() {
    return chips("-Unhealthy");
  }

  List<Integer> networkUnhealthy() {
    return chips("-NetworkUnhealthy");
  }

  private List<Integer> chips(String suffix) {
    String names =
        deviceList().entrySet().stream()
            .filter(entry -> entry.getKey().matches("huawei\\.com/Ascend(910|310P?)" + suffix))
            .map(Map.Entry::getValue)
            .findAny()
            .orElseThrow(() -> new AssertionError("No list of chips" + suffix + " in " + config()));
    return Stream.of(names.split(","))
        .filter(name -> !name.isEmpty())
        .map(name -> Integer.valueOf(name.substring(name.indexOf('-') + 1)))
        .toList();
  }

  private JsonObject json() {
    return JsonParser.parseString(config()).getAsJsonObject();
  }

  private static String canonical(Map<String, String> deviceList, long updateTime) {
    return "{\"DeviceList\":%s,\"UpdateTime\":%s}"
        .formatted(GSON.toJson(new TreeMap<>(deviceList)), updateTime);
  }

  private static String sha256(String text) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every Java runtime has SHA-256", e);
    }
  }
}
