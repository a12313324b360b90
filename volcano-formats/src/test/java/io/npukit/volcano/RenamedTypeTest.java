package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.NodeMetadata.Address;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RenamedTypeTest {
  private static final DeviceType STANDARD = new DeviceType("Ascend910");
  private static final DeviceType TYPE =
      STANDARD.renamed("example.com/npu", "npu", Optional.empty());

  @Test
  void aRecordedDeviceListChangesInEveryKeyAndEveryName() throws FormatException {
    Map<String, String> recorded = DeviceInfo.parse(Recorded.NETWORK_FAULT).deviceList();
    Map<String, String> expected = new TreeMap<>();
    recorded.forEach(
        (key, value) ->
            expected.put(
                key.replace("huawei.com/Ascend910", "example.com/npu"),
                value.replace("Ascend910-", "npu")));

    ChipLists renamed = ChipLists.from(TYPE, expected);

    assertThat(renamed.networkUnhealthy()).containsExactly(5);
    assertThat(renamed.toDeviceList()).isEqualTo(expected);
  }

  @Test
  void listsOfOtherNamesAreRefusedByTheMissingKey() throws FormatException {
    Map<String, String> recorded = DeviceInfo.parse(Recorded.NETWORK_FAULT).deviceList();

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> ChipLists.from(TYPE, recorded))
        .withMessageContaining("no key example.com/npu");
  }

  @Test
  void aSchedulerReadsARenamedNodeAndClaimsUnderItsNames() throws FormatException {
    Address address = new Address("", 0);
    Map<String, String> annotations =
        new NodeMetadata(TYPE, Map.of(0, address, 1, address), SuperPodSlot.UNKNOWN, false)
            .toAnnotations();
    ChipSet none = ChipSet.of();
    ChipLists lists = new ChipLists(TYPE, ChipSet.of(0, 1), none, none, none, List.of());
    DeviceInfo info = new DeviceInfo(lists.toDeviceList(), 1, Optional.empty());

    NodeReport report =
        NodeReport.read(TYPE, "a", Map.of("accelerator-type", "card"), annotations, info);
    Map<String, String> claim = PodAnnotations.claim(report.type(), ChipSet.of(1), 7);

    assertThat(annotations.get("baseDeviceInfos")).startsWith("{\"npu0\":");
    assertThat(claim).containsEntry("example.com/npu", "npu1");
    assertThat(report.toNode(NodeReport.FreeChips.SELF_MAINTAINED, List.of(claim)).free())
        .containsExactly(0);
  }

  @Test
  void aRenamedVnpuStillStandsForItsChip() throws FormatException {
    Map<String, String> lists =
        Map.of("example.com/npu", "npu0", "example.com/npu-Unhealthy", "npu2c-148-3");
    Map<String, String> annotations = Map.of("baseDeviceInfos", "{\"npu0\":{},\"npu2c-148-3\":{}}");

    assertThat(ChipLists.from(TYPE, lists).unhealthy()).containsExactly(3);
    assertThat(NodeMetadata.from(TYPE, annotations).orElseThrow().chips()).containsOnlyKeys(0);
  }

  @Test
  void whatWasWrittenBeforeTheChangeStillCounts() throws FormatException {
    Map<String, String> pod =
        Map.of("huawei.com/Ascend910", "Ascend910-1", "huawei.com/AscendReal", "Ascend910-2,npu3");

    assertThat(PodAnnotations.named(TYPE, pod)).containsExactly(1, 2, 3);
    assertThat(TYPE.parse("Ascend910-4,NPU5")).containsExactly(4, 5);
  }

  @Test
  void theRecoverLabelsKeepTheirKeys() {
    assertThat(RecoverLabels.chips(TYPE)).isEqualTo("huawei.com/Ascend910-Recover");
    assertThat(RecoverLabels.network(TYPE)).isEqualTo("huawei.com/Ascend910-NetworkRecover");
  }

  @Test
  void otherTextChangesOnlyWhereItHasTheWholeStandardPrefix() {
    assertThat(TYPE.rename("Ascend910-32")).isEqualTo("npu32");
    assertThat(TYPE.rename("Ascend910B-20")).isEqualTo("Ascend910B-20");
    assertThat(STANDARD.rename("Ascend910-32")).isEqualTo("Ascend910-32");
    assertThat(TYPE.standard()).isEqualTo(STANDARD);
  }

  @Test
  void namesThatKubernetesWouldRefuseAreRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.renamed("npu", "npu-", Optional.empty()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.renamed("example.com/npu", "", Optional.empty()));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> STANDARD.renamed("example.com/npu", "npu-", Optional.of("")));
  }
}
