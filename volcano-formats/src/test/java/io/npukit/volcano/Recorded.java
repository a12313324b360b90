package io.npukit.volcano;

/**
 * Values that Huawei's Ascend Device Plugin wrote on a simulated driver: v3.0.0 of
 * Ascend/ascend-device-plugin, and v7.3.0 of Ascend/mind-cluster.
 */
final class Recorded {
  /** v3.0 on a 910: a pod holds chips 0 and 1, and chip 0 has failed. */
  static final String OLD_WITH_FAULT =
      "{\"DeviceInfo\":{\"DeviceList\":{\"huawei.com/Ascend910\":\"Ascend910-2,Ascend910-3,"
          + "Ascend910-4,Ascend910-5,Ascend910-6,Ascend910-7\","
          + "\"huawei.com/Ascend910-NetworkUnhealthy\":\"\","
          + "\"huawei.com/Ascend910-Unhealthy\":\"Ascend910-0\"},\"UpdateTime\":1798169328},"
          + "\"CheckCode\":\"e751364abd5e326cee6e87664bae0d3342766a93333233a52aa029c472b827bf\"}";

  /** v7.3 on a 910: a pod holds chip 0, and the link of chip 5 is down. */
  static final String NETWORK_FAULT =
      "{\"DeviceInfo\":{\"DeviceList\":{\"huawei.com/Ascend910\":\"Ascend910-1,Ascend910-2,"
          + "Ascend910-3,Ascend910-4,Ascend910-5,Ascend910-6,Ascend910-7\","
          + "\"huawei.com/Ascend910-Fault\":\"[{\\\"fault_type\\\":\\\"CardNetworkUnhealthy\\\","
          + "\\\"npu_name\\\":\\\"Ascend910-5\\\","
          + "\\\"large_model_fault_level\\\":\\\"PreSeparateNPU\\\","
          + "\\\"fault_level\\\":\\\"PreSeparateNPU\\\","
          + "\\\"fault_handling\\\":\\\"PreSeparateNPU\\\",\\\"fault_code\\\":\\\"81078603\\\","
          + "\\\"fault_time_and_level_map\\\":{\\\"81078603\\\":{\\\"fault_time\\\":1798169548361,"
          + "\\\"fault_level\\\":\\\"PreSeparateNPU\\\"}}}]\","
          + "\"huawei.com/Ascend910-NetworkUnhealthy\":\"Ascend910-5\","
          + "\"huawei.com/Ascend910-Recovering\":\"\",\"huawei.com/Ascend910-Unhealthy\":\"\"},"
          + "\"UpdateTime\":1798169548},\"SuperPodID\":-2,\"ServerIndex\":-2,"
          + "\"CheckCode\":\"3b91ec4e6cb28c2285a9214cbba421341baed1e64bd378f7e104d4e92afb25ac\"}";

  /** v7.3 on a 310P: a pod holds chips 0 and 2, and chip 0 has failed. */
  static final String INFERENCE_FAULT =
      "{\"DeviceInfo\":{\"DeviceList\":{\"huawei.com/Ascend310P\":\"Ascend310P-3,"
          + "Ascend310P-5\","
          + "\"huawei.com/Ascend310P-Fault\":\"[{\\\"fault_type\\\":\\\"CardUnhealthy\\\","
          + "\\\"npu_name\\\":\\\"Ascend310P-0\\\","
          + "\\\"large_model_fault_level\\\":\\\"SeparateNPU\\\","
          + "\\\"fault_level\\\":\\\"SeparateNPU\\\",\\\"fault_handling\\\":\\\"SeparateNPU\\\","
          + "\\\"fault_code\\\":\\\"80E18402\\\","
          + "\\\"fault_time_and_level_map\\\":{\\\"80E18402\\\":{\\\"fault_time\\\":1798169491520,"
          + "\\\"fault_level\\\":\\\"SeparateNPU\\\"}}}]\","
          + "\"huawei.com/Ascend310P-Unhealthy\":\"Ascend310P-0\"},\"UpdateTime\":1798169491},"
          + "\"SuperPodID\":-2,\"ServerIndex\":-2,"
          + "\"CheckCode\":\"339fadbc516eafa28a6fed203ac6873ed2aa4584d3d242fa4b98c5577be596c6\"}";

  /** The baseDeviceInfos of that 310P node. */
  static final String INFERENCE_CHIPS =
      "{\"Ascend310P-0\":{\"IP\":\"\",\"SuperDeviceID\":0},\"Ascend310P-2\":{\"IP\":\"\","
          + "\"SuperDeviceID\":0},\"Ascend310P-3\":{\"IP\":\"\",\"SuperDeviceID\":0},"
          + "\"Ascend310P-5\":{\"IP\":\"\",\"SuperDeviceID\":0}}";

  /** v3.0, for a pod of two chips. */
  static final String OLD_CONFIGURATION =
      "{\"pod_name\":\"job2\",\"server_id\":\"127.0.0.10\",\"devices\":[{\"device_id\":\"0\","
          + "\"device_ip\":\"192.168.0.200\"},{\"device_id\":\"1\","
          + "\"device_ip\":\"192.168.0.201\"}]}";

  /** v7.3, for the same pod. */
  static final String CONFIGURATION =
      "{\"pod_name\":\"job2\",\"server_id\":\"48f32ee8-f1ed-40b6-83fe-f02e85678b90\","
          + "\"host_ip\":\"127.0.0.10\",\"super_pod_id\":-2,\"devices\":[{\"device_id\":\"0\","
          + "\"device_ip\":\"192.168.0.200\",\"super_device_id\":\"0\"},{\"device_id\":\"1\","
          + "\"device_ip\":\"192.168.0.201\",\"super_device_id\":\"0\"}]}";

  private Recorded() {}
}
