package io.npukit.e2e.volcano;

import static io.npukit.e2e.plugin.Rig.NPU;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** The tests' own yardstick: its text must hash to the check codes that Huawei's plugins wrote. */
class RecordedTest {
  @Test
  void theIdleListsHaveTheRecordedCheckCodes() {
    assertCode(
        Recorded.deviceList("Ascend910", 0, 1, 2, 3, 4, 5, 6, 7),
        1798169399,
        "848bdfd78b0396f2afc7302e6a3d69f908a7763dd6a0cfa013198178fc813c29");
    assertCode(
        Recorded.deviceList("Ascend310P", 0, 2, 3, 5),
        1798169481,
        "1f47f54419dbe19577658d4f710f2859856c9d61562920812e23634899035f8b");
    assertCode(
        Map.of(), 1676500000, "76ac3f3cfaa359dfabdc5f650f1241ca973bca041bacdb19bb83b5474ee32704");
  }

  @Test
  void aListWithAFaultHasTheRecordedCheckCode() {
    Map<String, String> list = Recorded.deviceList("Ascend910", 2, 3, 4, 5, 6, 7);
    list.put(NPU + "-Unhealthy", "Ascend910-0");
    list.put(
        NPU + "-Fault",
        Recorded.faults("CardUnhealthy", "Ascend910-0", "SeparateNPU", "80E18402", 1798169456757L));

    assertCode(
        list, 1798169457, "d07aef1ee124a642a73d696f6b416f9581aa95de56a96ecf613653ae1e627aa2");
  }

  private static void assertCode(Map<String, String> list, long updateTime, String code) {
    String config = DeviceInfo.config(list, updateTime, Recorded.NO_SUPER_POD);
    String altered = config.replace("\"UpdateTime\":1", "\"UpdateTime\":2");

    assertThat(config).endsWith("\"CheckCode\":\"" + code + "\"}");
    assertThat(new DeviceInfo(Map.of(DeviceInfo.CONFIG, config)).hasValidCheckCode()).isTrue();
    assertThat(new DeviceInfo(Map.of(DeviceInfo.CONFIG, altered)).hasValidCheckCode()).isFalse();
  }
}
