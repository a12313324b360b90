package io.npukit.volcano;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.allocator.ChipSet;
import io.npukit.volcano.NodeMetadata.Address;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeMetadataTest {
  private static final DeviceType TRAINING = new DeviceType("Ascend910");

  @Test
  void theAnnotationsAreAsRecorded() throws FormatException {
    Address none = new Address("", 0);
    NodeMetadata node =
        new NodeMetadata(
            new DeviceType("Ascend310P"),
            Map.of(0, none, 2, none, 3, none, 5, none),
            SuperPodSlot.UNKNOWN,
            false);
    Map<String, String> recorded =
        Map.of(
            "baseDeviceInfos", Recorded.INFERENCE_CHIPS,
            "serverIndex", "-2",
            "serverType", "",
            "superPodID", "-2");

    assertThat(node.toAnnotations()).isEqualTo(recorded);
    assertThat(NodeMetadata.from(recorded)).contains(node);
  }

  @Test
  void anA3NodeListsItsChipsInGosOrderWithUnsignedIds() {
    Map<Integer, Address> chips = Map.of(2, new Address("b", 1), 10, new Address("a", 4294967295L));

    assertThat(new NodeMetadata(TRAINING, chips, new SuperPodSlot(3, 4), true).toAnnotations())
        .containsEntry(
            "baseDeviceInfos",
            "{\"Ascend910-10\":{\"IP\":\"a\",\"SuperDeviceID\":4294967295},"
                + "\"Ascend910-2\":{\"IP\":\"b\",\"SuperDeviceID\":1}}")
        .containsEntry("superPodID", "3")
        .containsEntry("serverIndex", "4")
        .containsEntry("serverType", "A3");
  }

  @Test
  void anOldNodeHasNoMetadata() throws FormatException {
    assertThat(NodeMetadata.from(Map.of("other", "x"))).isEmpty();
  }

  @Test
  void vnpusAreLeftOutAndAnAbsentSlotIsUnknown() throws FormatException {
    String chips = "{\"Ascend910-2c-100-0\":{},\"Ascend910-1\":{\"IP\":\"a\",\"DeviceID\":\"1\"}}";

    assertThat(NodeMetadata.from(Map.of("baseDeviceInfos", chips)))
        .contains(
            new NodeMetadata(
                TRAINING, Map.of(1, new Address("a", 0)), SuperPodSlot.UNKNOWN, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"Ascend910-0":{},"Ascend310-1":{}}          | 0 | is not the name of an
          {"0":{}}                                     | 0 | is not the name of a chip
          {"Ascend910-0":{"SuperDeviceID":4294967296}} | 0 | SuperDeviceID is "4294967296"
          {"Ascend910-0":{}}                           | x | superPodID is "x"
          """)
  void malformedMetadataIsRefused(String chips, String superPod, String cause) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(
            () -> NodeMetadata.from(Map.of("baseDeviceInfos", chips, "superPodID", superPod)))
        .withMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "huawei.com/Ascend910, true",
    "huawei.com/Ascend310P-Unhealthy, true",
    "huawei.com/Ascend910-NetworkUnhealthy, true",
    "huawei.com/Ascend310P-4c.3cpu.ndvpp, true",
    "huawei.com/npu-core, true",
    "huawei.com/AscendReal, false",
    "huawei.com/Ascend910-Recover, false",
    "example.com/Ascend910, false",
    "baseDeviceInfos, false"
  })
  void onlyResourcesAndHealthListsAreLeftovers(String key, boolean leftover) {
    assertThat(NodeMetadata.isLeftover(key)).isEqualTo(leftover);
  }

  @Test
  void recoverLabelsJoinIdsWithDots() throws FormatException {
    assertThat(RecoverLabels.chips(TRAINING)).isEqualTo("huawei.com/Ascend910-Recover");
    assertThat(RecoverLabels.network(TRAINING)).isEqualTo("huawei.com/Ascend910-NetworkRecover");
    assertThat(RecoverLabels.join(ChipSet.of(10, 2))).isEqualTo("2.10");
    assertThat(RecoverLabels.parse("3.0")).containsExactly(0, 3);
    assertThat(RecoverLabels.parse("")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0..1", "0.", "0-1", "256", "all"})
  void aMalformedRecoverLabelIsRefused(String label) {
    assertThatExceptionOfType(FormatException.class)
        .isThrownBy(() -> RecoverLabels.parse(label))
        .withMessageContaining("delete the label");
  }
}
