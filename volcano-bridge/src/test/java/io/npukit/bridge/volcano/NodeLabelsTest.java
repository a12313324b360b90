package io.npukit.bridge.volcano;

import static io.npukit.bridge.volcano.Chips.chip;
import static io.npukit.bridge.volcano.Chips.node;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.dcmi.Family;
import io.npukit.dcmi.Reading;
import io.npukit.dcmi.ReturnCode;
import io.npukit.node.Capacity;
import io.npukit.node.ChipStatus;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeLabelsTest {
  private static final String NAME = "node.kubernetes.io/npu.chip.name";
  private static final Reading<Integer> FAILED =
      new Reading.Failed<>("query", new ReturnCode(-8005));

  /** The first two rows are what the vendor's v7.3 wrote on the same machines. */
  @ParameterizedTest
  @CsvSource({
    "ASCEND_910, 910ProB, , 0x28, 32, 32768, mind-cluster/npu-chip-memory=32G servertype=Ascend910-32",
    "ASCEND_310P, 310P3, Atlas 300I Pro, 0x64, 8, , servertype=Ascend310P-8",
    "ASCEND_310P, 310P3, Atlas 300I Duo, 0x97, 8, 1024, infer-card-type=card-300i-duo servertype=Ascend310P-8",
    "ASCEND_A2, 910B4, , 0x28, 20, 32768, accelerator-type=card-910b-infer mind-cluster/npu-chip-memory=32G servertype=Ascend910B-20",
    "ASCEND_A3, Ascend910, , 0xB1, 24, 65536, mind-cluster/npu-chip-memory=64G servertype=Ascend910A3-24",
    "ASCEND_310, 310, , 3, , , servertype=Ascend310-8255",
    "ASCEND_310B, 310B4, , 0x42, , , servertype=Ascend310B-8255"
  })
  void eachFamilyGetsTheVendorsLabels(
      Family family,
      String name,
      String product,
      int board,
      Integer cores,
      Integer hbm,
      String others) {
    Map<String, String> labels =
        NodeLabels.of(
            node(chip(family, name, product, board, new Capacity(reading(cores), reading(hbm)))));

    assertThat(labels.entrySet().stream().map(Object::toString))
        .containsExactlyInAnyOrder((others + " " + NAME + "=" + name).split(" "));
  }

  @Test
  void aSizeThatCannotBeReadIsLeftOutUntilSomeChipTellsIt() {
    ChipStatus unasked = chip(Family.ASCEND_910, "910A", null, 2, null);
    ChipStatus failing = chip(Family.ASCEND_910, "910A", null, 2, new Capacity(FAILED, FAILED));
    ChipStatus telling =
        chip(Family.ASCEND_910, "910A", null, 2, new Capacity(reading(30), FAILED));

    assertThat(NodeLabels.of(node(unasked))).isEmpty();
    assertThat(NodeLabels.of(node(failing))).containsOnlyKeys(NAME);
    assertThat(NodeLabels.of(node(failing, telling))).containsEntry("servertype", "Ascend910-30");
  }

  @Test
  void oneOtherCardMeansThatTheNodeIsNoDuoNode() {
    Capacity size = new Capacity(reading(8), reading(null));

    assertThat(
            NodeLabels.of(
                node(
                    chip(Family.ASCEND_310P, "310P3", "Atlas 300I Duo", 0, size),
                    chip(Family.ASCEND_310P, "310P3", "Atlas 300V", 0, null))))
        .doesNotContainKey("infer-card-type");
  }

  @Test
  void onlyDifferencesAreWrittenAndAnAdminsServerTypeStays() {
    assertThat(
            NodeLabels.changes(
                Map.of("same", "1", "old", "2", "new", "3", "servertype", "Ascend310P-8"),
                Map.of("same", "1", "old", "1", "other", "4", "servertype", "soc")))
        .isEqualTo(Map.of("old", "2", "new", "3"));
  }

  @ParameterizedTest
  @CsvSource({"910B4-1, 910B4-1", "'910B3 (rev \"2\")', 910B3-rev-2", "_昇腾/910., 910", "'?!', ''"})
  void textFromTheDriverKeepsWhatALabelCanHold(String text, String value) {
    assertThat(NodeLabels.validValue(text)).isEqualTo(value);
  }

  @Test
  void anyTextBecomesAValidValue() {
    Random random = new Random(4);
    String alphabet = "aZ9-_. /\n\0é";
    for (int i = 0; i < 5000; i++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(120), 0, alphabet.length())
          .forEach(at -> text.append(alphabet.charAt(at)));

      assertThat(NodeLabels.validValue(text.toString()))
          .matches("([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?");
    }
  }

  private static Reading<Integer> reading(Integer value) {
    return value == null ? new Reading.Unsupported<>("query") : new Reading.Value<>(value);
  }
}
