package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.ChipFault.Code;
import io.npukit.volcano.ChipFault.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChipListsTest {
  private static final DeviceType TRAINING = new DeviceType("Ascend910");
  private static final ChipSet NONE = ChipSet.of();

  @Test
  void theOldDialectIsRead() throws FormatException {
    assertThat(ChipLists.from(DeviceInfo.parse(Recorded.OLD_WITH_FAULT).deviceList()))
        .isEqualTo(
            new ChipLists(TRAINING, ChipSet.range(2, 8), ChipSet.of(0), NONE, NONE, List.of()));
  }

  @Test
  void theNewDialectIsRead() throws FormatException {
    Code code = new Code("81078603", 1798169548361L, "PreSeparateNPU");
    ChipFault fault = new ChipFault(5, Kind.NETWORK, "PreSeparateNPU", List.of(code));

    assertThat(ChipLists.from(DeviceInfo.parse(Recorded.NETWORK_FAULT).deviceList()))
        .isEqualTo(
            new ChipLists(
                TRAINING, ChipSet.range(1, 8), NONE, ChipSet.of(5), NONE, List.of(fault)));
  }

  @ParameterizedTest
  @ValueSource(strings = {Recorded.NETWORK_FAULT, Recorded.INFERENCE_FAULT})
  void theRecordedKeysAndValuesAreWrittenAgain(String recorded) throws FormatException {
    Map<String, String> deviceList = DeviceInfo.parse(recorded).deviceList();

    assertThat(ChipLists.from(deviceList).toDeviceList()).isEqualTo(deviceList);
  }

  @Test
  void a310NodeIsReadWithTheVendorsMisplacedFaultsAndWrittenWithItsOwnKey() throws FormatException {
    ChipLists lists =
        ChipLists.from(
            Map.of(
                "huawei.com/Ascend310", "",
                "huawei.com/Ascend310-Unhealthy", "Ascend310-1",
                "huawei.com/Ascend310P-Fault",
                    "[{\"fault_type\":\"CardUnhealthy\",\"npu_name\":\"Ascend310-1\"}]"));

    assertThat(lists.faults()).containsExactly(new ChipFault(1, Kind.CARD, "", List.of()));
    assertThat(lists.toDeviceList())
        .containsOnlyKeys(
            "huawei.com/Ascend310", "huawei.com/Ascend310-Fault", "huawei.com/Ascend310-Unhealthy");
  }

  @Test
  void aVnpuStandsForItsChipInAListOfTrouble() throws FormatException {
    String vnpus = "Ascend910-5c.1cpu.8g-148-3,Ascend910-5c.1cpu.8g-149-3";
    String fault = "[{\"fault_type\":\"CardUnhealthy\",\"npu_name\":\"Ascend910-2c-164-4\"}]";

    assertThat(with("-NetworkUnhealthy", vnpus).networkUnhealthy()).containsExactly(3);
    assertThat(with("-Fault", fault).faults()).map(ChipFault::chip).containsExactly(4);
  }

  @Test
  void codesWithoutDetailsTakeTheLevelOfTheirEntryAndUnknownKindsAreSkipped()
      throws FormatException {
    String faults =
        """
        [{"fault_type":"Other","npu_name":"?"},
         {"fault_type":"CardUnhealthy","npu_name":"Ascend910-1","fault_level":"RestartNPU",
          "fault_code":"B,A","fault_time_and_level_map":null}]
        """;

    assertThat(with("-Fault", faults).faults())
        .flatMap(ChipFault::codes)
        .containsExactly(new Code("B", 0, "RestartNPU"), new Code("A", 0, "RestartNPU"));
  }

  @Test
  void anUnknownListIsIgnoredButASecondTypeIsRefused() throws FormatException {
    assertThat(with("-Sleeping", "?").free()).containsExactly(0);
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> with("B", ""))
        .withMessageContaining("both Ascend910 and Ascend910B");
  }

  @Test
  void unknownHealthIsNotGoodHealth() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> ChipLists.from(Map.of("huawei.com/Ascend910", "Ascend910-0")))
        .withMessageContaining("no key huawei.com/Ascend910-Unhealthy");
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> with("-Unhealthy", "Ascend910-x"))
        .withMessageContaining("the list huawei.com/Ascend910-Unhealthy");
  }

  @Test
  void theBlankFormNamesNoType() {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> ChipLists.from(Map.of()))
        .withMessageContaining("no free list");
  }

  private static ChipLists with(String suffix, String value) throws FormatException {
    Map<String, String> deviceList = new HashMap<>();
    deviceList.put("huawei.com/Ascend910", "Ascend910-0");
    deviceList.put("huawei.com/Ascend910-Unhealthy", "");
    deviceList.put("huawei.com/Ascend910" + suffix, value);
    return ChipLists.from(deviceList);
  }
}
