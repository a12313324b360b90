package io.npukit.volcano;

import static io.npukit.volcano.NodeReport.FreeChips.PUBLISHED;
import static io.npukit.volcano.NodeReport.FreeChips.SELF_MAINTAINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.allocator.ChipSet;
import io.npukit.allocator.Machine;
import io.npukit.allocator.Node;
import io.npukit.volcano.NodeMetadata.Address;
import io.npukit.volcano.NodeReport.FreeChips;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NodeReportTest {
  private static final DeviceType TRAINING = new DeviceType("Ascend910");
  private static final Map<String, String> MODULE = Map.of("accelerator-type", "module");
  private static final ChipSet NONE = ChipSet.of();
  private static final ChipSet EIGHT = ChipSet.range(0, 8);

  @Test
  void anOldNodeIsPiecedTogetherFromItsListsAndItsPods() throws FormatException {
    NodeReport report =
        NodeReport.read("a", MODULE, Map.of(), DeviceInfo.parse(Recorded.OLD_WITH_FAULT));

    assertThat(report.toNode(PUBLISHED, List.of(pod(0, 1), pod(200))))
        .isEqualTo(
            Node.of("a", Machine.named("910-8"))
                .reserve(ChipSet.of(0, 1))
                .withUnhealthy(ChipSet.of(0)));
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> report.toNode(SELF_MAINTAINED, List.of()))
        .withMessageContaining("Use its published free list");
  }

  @ParameterizedTest
  @EnumSource(FreeChips.class)
  void aChipIsTakenBeforeTheNodeHasSeenItsPod(FreeChips source) throws FormatException {
    assertThat(withBadLink().toNode(source, List.of(pod(0), pod(6, 7))))
        .isEqualTo(
            Node.of("a", Machine.named("910-8"))
                .reserve(ChipSet.of(0, 6, 7))
                .withNetworkUnhealthy(ChipSet.of(5)));
  }

  @Test
  void onlyTheSelfMaintainedSetFreesAChipBeforeTheNodeDoes() throws FormatException {
    assertThat(withBadLink().toNode(PUBLISHED, List.of()).inUse()).containsExactly(0);
    assertThat(withBadLink().toNode(SELF_MAINTAINED, List.of()).inUse()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(FreeChips.class)
  void unhealthyAndRecoveringChipsAreNeitherFreeNorInUse(FreeChips source) throws FormatException {
    ChipLists lists =
        new ChipLists(TRAINING, ChipSet.range(1, 8), ChipSet.of(0), NONE, ChipSet.of(1), List.of());
    NodeReport report = NodeReport.read("a", MODULE, annotations(TRAINING, 8, false), info(lists));

    assertThat(report.toNode(source, List.of()))
        .isEqualTo(Node.of("a", Machine.named("910-8")).withUnhealthy(ChipSet.of(0, 1)));
  }

  @Test
  void portsThatNobodyReportsOnAreNotTrusted() throws FormatException {
    Map<String, String> lists =
        Map.of("huawei.com/Ascend910", TRAINING.join(EIGHT), "huawei.com/Ascend910-Unhealthy", "");
    NodeReport report =
        NodeReport.read("a", MODULE, Map.of(), new DeviceInfo(lists, 1, Optional.empty()));

    assertThat(report.toNode(PUBLISHED, List.of()).networkUnhealthy()).isEqualTo(EIGHT);
  }

  @ParameterizedTest
  @CsvSource({
    "Ascend910, accelerator-type, module, 8, 910-8",
    "Ascend910, accelerator-type, half, 4, 910-4",
    "Ascend910, accelerator-type, card, 2, 300T-2",
    "Ascend910, accelerator-type, card-910b-infer, 4, cards-4",
    "Ascend910, accelerator-type, module-910b-8, 8, A2-8",
    "Ascend910, accelerator-type, module-910b-16, 16, A2-16",
    "Ascend910, accelerator-type, module-a3-16, 16, A3-16",
    "Ascend910, accelerator-type, module-a3-16-super-pod, 16, A3-16",
    "Ascend310, other, x, 16, 300I-16",
    "Ascend310, node.kubernetes.io/npu.chip.name, 310B1, 1, cards-1",
    "Ascend310B, other, x, 1, cards-1",
    "Ascend310P, infer-card-type, card-300i-duo, 8, 300I-Duo-8",
    "Ascend310P, other, x, 4, cards-4"
  })
  void labelsNameTheMachine(String type, String key, String value, int chips, String machine)
      throws FormatException {
    Node node =
        idle(new DeviceType(type), Map.of(key, value), chips, false).toNode(PUBLISHED, List.of());

    assertThat(node.machine())
        .isEqualTo(
            machine.startsWith("cards")
                ? Machine.independent(ChipSet.range(0, chips))
                : Machine.named(machine));
  }

  @Test
  void anA3NodeNeedsNoLabelAndKnowsItsSuperPod() throws FormatException {
    assertThat(idle(TRAINING, Map.of(), 16, true).toNode(SELF_MAINTAINED, List.of()))
        .isEqualTo(Node.of("a", Machine.named("A3-16")).withSuperPod(7));
  }

  @Test
  void theConfigMapsSuperPodComesBeforeTheAnnotations() throws FormatException {
    Map<String, String> lists =
        new ChipLists(TRAINING, EIGHT, NONE, NONE, NONE, List.of()).toDeviceList();
    DeviceInfo info = new DeviceInfo(lists, 1, Optional.of(new SuperPodSlot(3, 0)));
    NodeReport report = NodeReport.read("a", Map.of(), annotations(TRAINING, 16, true), info);

    assertThat(report.toNode(PUBLISHED, List.of()).superPod()).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource({
    "Ascend910, '', 8, false, accelerator-type is missing",
    "Ascend910, modul, 8, false, accelerator-type is \"modul\"",
    "Ascend910, module, 16, false, allow 8 chips",
    "Ascend910, half, 8, false, allow 4 chips",
    "Ascend910, module-910b-16, 16, true, reports an A3 server",
    "Ascend310P, '', 65, false, allow 64 chips",
    "Ascend950, module, 8, false, wiring of Ascend950 is unknown"
  })
  void aMachineIsNeverGuessed(String type, String label, int chips, boolean a3, String cause)
      throws FormatException {
    NodeReport report = idle(new DeviceType(type), Map.of("accelerator-type", label), chips, a3);

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> report.toNode(PUBLISHED, List.of()))
        .withMessageContaining(cause);
  }

  @Test
  void a310pNodeWithoutMetadataNeedsTheCallersMachine() throws FormatException {
    NodeReport report =
        NodeReport.read("a", Map.of(), Map.of(), DeviceInfo.parse(Recorded.INFERENCE_FAULT));
    Machine cards = Machine.independent(ChipSet.of(0, 2, 3, 5));

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> report.toNode(PUBLISHED, List.of()))
        .withMessageContaining("whether the cards are Duos");
    assertThat(report.toNode(cards, PUBLISHED, List.of()).free()).containsExactly(3, 5);
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> report.toNode(Machine.named("310P-4"), PUBLISHED, List.of()))
        .withMessageContaining("lists chip 5");
  }

  @Test
  void theConfigMapAndTheAnnotationsMustAgreeOnTheType() throws FormatException {
    DeviceInfo info = DeviceInfo.parse(Recorded.INFERENCE_FAULT);

    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> NodeReport.read("a", MODULE, annotations(TRAINING, 8, false), info))
        .withMessageContaining("Ascend310P in its ConfigMap and Ascend910 in its annotations");
  }

  private static NodeReport withBadLink() throws FormatException {
    return NodeReport.read(
        "a", MODULE, annotations(TRAINING, 8, false), DeviceInfo.parse(Recorded.NETWORK_FAULT));
  }

  private static NodeReport idle(DeviceType type, Map<String, String> labels, int chips, boolean a3)
      throws FormatException {
    ChipLists lists = new ChipLists(type, ChipSet.range(0, chips), NONE, NONE, NONE, List.of());
    return NodeReport.read("a", labels, annotations(type, chips, a3), info(lists));
  }

  private static DeviceInfo info(ChipLists lists) {
    return new DeviceInfo(lists.toDeviceList(), 1, Optional.empty());
  }

  private static Map<String, String> annotations(DeviceType type, int count, boolean a3) {
    Map<Integer, Address> chips = new HashMap<>();
    ChipSet.range(0, count).forEach(id -> chips.put(id, new Address("", 0)));
    SuperPodSlot slot = a3 ? new SuperPodSlot(7, 1) : SuperPodSlot.UNKNOWN;
    return new NodeMetadata(type, chips, slot, a3).toAnnotations();
  }

  private static Map<String, String> pod(int... chips) {
    return PodAnnotations.claim(TRAINING, ChipSet.of(chips), 1);
  }
}
