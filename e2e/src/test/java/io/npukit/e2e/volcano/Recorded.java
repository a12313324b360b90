package io.npukit.e2e.volcano;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What Huawei's Ascend Device Plugin v3.0.0 and v7.3.0 were seen to write, on a simulated driver,
 * restated as functions of the chips.
 */
final class Recorded {
  static final String NODE_IP = "127.0.0.10";
  static final String PREDICATE_TIME = "predicate-time";
  static final String SERVED = "18446744073709551615";
  static final String REAL = "huawei.com/AscendReal";
  static final String KUBELET_IDS = "huawei.com/kltDev";
  static final String CONFIGURATION = "ascend.kubectl.kubernetes.io/ascend-910-configuration";
  static final String VISIBLE = "ASCEND_VISIBLE_DEVICES";
  static final String NO_SUPER_POD = "\"SuperPodID\":-2,\"ServerIndex\":-2,";

  private Recorded() {}

  /** Returns, say, {@code Ascend910-4,Ascend910-5}. */
  static String names(String type, int... chips) {
    return IntStream.of(chips).mapToObj(chip -> type + "-" + chip).collect(joining(","));
  }

  static String names(int... chips) {
    return names("Ascend910", chips);
  }

  static Map<String, String> envs(String visible) {
    return Map.of(VISIBLE, visible, "ASCEND_RUNTIME_OPTIONS", "");
  }

  /** Returns the v7.3 {@code DeviceList} of a node without faults, for the caller to alter. */
  static Map<String, String> deviceList(String type, int... free) {
    String key = "huawei.com/" + type;
    Map<String, String> list = new HashMap<>();
    list.put(key, names(type, free));
    list.put(key + "-Fault", "[]");
    list.put(key + "-Unhealthy", "");
    if (type.equals("Ascend910")) {
      list.put(key + "-NetworkUnhealthy", "");
      list.put(key + "-Recovering", "");
    }
    return list;
  }

  static String faults(String type, String chip, String level, String code, long millis) {
    return """
        [{"fault_type":"%1$s","npu_name":"%2$s","large_model_fault_level":"%3$s",\
        "fault_level":"%3$s","fault_handling":"%3$s","fault_code":"%4$s",\
        "fault_time_and_level_map":{"%4$s":{"fault_time":%5$s,"fault_level":"%3$s"}}}]"""
        .formatted(type, chip, level, code, millis);
  }

  static String configurationV3(String pod, int... chips) {
    return "{\"pod_name\":\"%s\",\"server_id\":\"%s\",\"devices\":[%s]}"
        .formatted(pod, NODE_IP, devices("", chips));
  }

  static String configurationV7(String pod, String serverId, int... chips) {
    return """
        {"pod_name":"%s","server_id":"%s","host_ip":"%s","super_pod_id":-2,"devices":[%s]}"""
        .formatted(pod, serverId, NODE_IP, devices(",\"super_device_id\":\"0\"", chips));
  }

  static String address(int chip) {
    return "192.168.0." + (200 + chip);
  }

  private static String devices(String extras, int... chips) {
    return IntStream.of(chips)
        .mapToObj(
            chip ->
                "{\"device_id\":\"%s\",\"device_ip\":\"%s\"%s}"
                    .formatted(chip, address(chip), extras))
        .collect(joining(","));
  }
}
