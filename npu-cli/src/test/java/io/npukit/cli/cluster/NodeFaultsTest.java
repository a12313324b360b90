package io.npukit.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class NodeFaultsTest {
  @Test
  void aNodeWithCustomNamesIsReadUnderThem() {
    DeviceType type =
        new DeviceType("Ascend910").renamed("example.com/npu", "npu-", Optional.empty());

    NodeFaults node = NodeFaults.of("a", data(type, ChipSet.of(12), ""));

    assertThat(node.problems()).isEmpty();
    assertThat(
            node.chipsWith(
                Map.of(
                    "t/job",
                    Map.of("example.com/npu", "npu-12"),
                    "t/other",
                    Map.of("example.com/npu", "npu-1")),
                Map.of()))
        .extracting(chip -> chip.name() + " " + chip.pods())
        .containsExactly("npu-12 [t/job]");
  }

  @Test
  void aPodOnASliceOfAFaultyChipIsOnThatChip() {
    NodeFaults node = NodeFaults.of("a", data(new DeviceType("Ascend310P"), ChipSet.of(2), ""));

    assertThat(
            node.chipsWith(
                    Map.of("t/job", Map.of("huawei.com/AscendReal", "Ascend310P-2c-132-2_1")),
                    Map.of())
                .get(0)
                .pods())
        .containsExactly("t/job");
  }

  @Test
  void aMistypedSeparationIsReportedAndHidesNoFault() {
    NodeFaults node = NodeFaults.of("a", data(new DeviceType("Ascend910"), ChipSet.of(2), "three"));

    assertThat(node.chips()).hasSize(1);
    assertThat(node.problems()).singleElement().asString().contains("ManuallySeparateNPU", "three");
  }

  private static Map<String, String> data(DeviceType type, ChipSet unhealthy, String separated) {
    ChipLists lists =
        new ChipLists(type, ChipSet.of(), unhealthy, ChipSet.of(), ChipSet.of(), List.of());
    return Map.of(
        "DeviceInfoCfg",
        new DeviceInfo(lists.toDeviceList(), 1, Optional.empty()).toJson(),
        "ManuallySeparateNPU",
        separated);
  }
}
