package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.ChipFault.Code;
import io.npukit.volcano.ChipFault.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceInfoTest {
  private static final String BLANK_CODE =
      "76ac3f3cfaa359dfabdc5f650f1241ca973bca041bacdb19bb83b5474ee32704";

  @Test
  void theBlankFormHasItsKnownBytes() {
    assertThat(new DeviceInfo(Map.of(), 1676500000, Optional.empty()).toJson())
        .isEqualTo(
            "{\"DeviceInfo\":{\"DeviceList\":{},\"UpdateTime\":1676500000},\"CheckCode\":\"%s\"}",
            BLANK_CODE);
  }

  @Test
  void theOldFormHasItsKnownCode() {
    Map<String, String> lists =
        Map.of(
            "huawei.com/Ascend910-Unhealthy", "Ascend910-7",
            "huawei.com/Ascend910", "Ascend910-4,Ascend910-5,Ascend910-6",
            "huawei.com/Ascend910-NetworkUnhealthy", "");

    assertThat(new DeviceInfo(lists, 1676500000, Optional.empty()).checkCode())
        .isEqualTo("fd31af401826ef718a3087f209bf3f50a78f01ff73704fb3943c3d5c53bd3edc");
  }

  @Test
  void theNewFormWithAFaultHasItsKnownCode() {
    Code code = new Code("80E18402", 1744167455784L, "SeparateNPU");
    ChipLists lists =
        new ChipLists(
            new DeviceType("Ascend910"),
            ChipSet.of(0, 2, 10),
            ChipSet.of(4),
            ChipSet.of(),
            ChipSet.of(),
            List.of(new ChipFault(4, Kind.CARD, "SeparateNPU", List.of(code))));

    assertThat(
            new DeviceInfo(lists.toDeviceList(), 1744182144, Optional.of(SuperPodSlot.UNKNOWN))
                .checkCode())
        .isEqualTo("6e09b53b0ba8f43e2b47c7f9dda9a732f4342f89cd9fca28276dda7c1b075e98");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {Recorded.OLD_WITH_FAULT, Recorded.NETWORK_FAULT, Recorded.INFERENCE_FAULT})
  void recordedValuesVerifyAndComeOutByteForByte(String recorded) throws FormatException {
    assertThat(DeviceInfo.parse(recorded).toJson()).isEqualTo(recorded);
  }

  @Test
  void layoutAndUnknownFieldsDoNotChangeTheCode() throws FormatException {
    String json =
        """
        { "CheckCode": "%s", "RackID": 3, "ServerIndex": 5, "SuperPodID": 0,
          "DeviceInfo": { "UpdateTime": 1676500000, "New": [{}], "DeviceList": {} } }
        """
            .formatted(BLANK_CODE);

    assertThat(DeviceInfo.parse(json))
        .isEqualTo(new DeviceInfo(Map.of(), 1676500000, Optional.of(new SuperPodSlot(0, 5))));
  }

  @Test
  void anEditFailsOnlyTheReaderThatVerifies() throws FormatException {
    String edited = Recorded.OLD_WITH_FAULT.replace("Ascend910-0", "");

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> DeviceInfo.parse(edited))
        .withMessageContaining("CheckCode does not match")
        .withMessageContaining("Restart");
    assertThat(DeviceInfo.parseUnverified(edited).deviceList())
        .containsEntry("huawei.com/Ascend910-Unhealthy", "");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ",\"CheckCode\":\"\"", ",\"CheckCode\":null"})
  void aMissingCodeFails(String code) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> DeviceInfo.parse("{\"DeviceInfo\":{\"UpdateTime\":1}" + code + "}"))
        .withMessageContaining("CheckCode");
  }

  @Test
  void aSuperPodWithoutAServerIndexKeepsTheIndexUnknown() throws FormatException {
    String json = "{\"DeviceInfo\":{\"UpdateTime\":1},\"SuperPodID\":7}";

    assertThat(DeviceInfo.parseUnverified(json).slot()).contains(new SuperPodSlot(7, -2));
  }
}
